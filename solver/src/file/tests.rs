use super::*;
use crate::testing::problem;

/// Not symmetric, so that a turned or mirrored reading shows.
const MATRIX: [[i32; 4]; 3] = [[-1, 1, 1, 0], [1, 1, 0, 1], [-1, -1, 1, 1]];

fn read(text: &str) -> Result<Problem, String> {
    parse(text, None, None)
}

#[test]
fn a_matrix_reads_the_same_however_it_is_written() {
    for text in [
        "-1 1 1 0\n1 1 0 1\n-1 -1 1 1",
        "My board, 3 by 4\r\n\r\n-1,1,1,0\r\n1,1,0,1\r\n,,,\r\n-1,-1,1,1\r\n",
        "-1; 1; 1; 0\r1; 1; 0; 1\r-1; -1; 1; 1\r",
        "\t-1\t1\t1\t0\t\n\t1\t1\t0\t1\t\n\t-1\t-1\t1\t1\t\nSaved in 2014\n",
        "[[-1, 1, 1, 0], [1, 1, 0, 1], [-1, -1, 1, 1]]",
        "board = np.array([[-1,  1, 1, 0],  # top\n [ 1,  1, 0, 1],\n [-1, -1, 1, 1]])",
        "int[][] board = {\n  {-1, 1, 1, 0},\n  {1, 1, 0, 1},\n  {-1, -1, 1, 1}\n};",
        "[\n [\n  -1,\n  1,\n  1,\n  0\n ],\n [\n  1,\n  1,\n  0,\n  1\n ],\n [\n  -1,\n  -1,\n  1,\n  1\n ]\n]",
        "-1 1 1 0 # top // left\n1 1 0 1 // the # marks\n-1 -1 1 1",
        "[-1 1 1 0; 1 1 0 1; -1 -1 1 1]",
        "B(:) = [-1 1 1 0\n 1 1 0 1\n -1 -1 1 1];",
        r#"{"board": [[-1, 1, 1, 0], [1, 1, 0, 1], [-1, -1, 1, 1]]}"#,
        "a,b,c,d\n\"-1\",\"1\",\"1\",\"0\"\n1.0,1.0,0.0,1.0\n−1,−1,1e0,+1",
    ] {
        assert_eq!(read(text).map(|problem| problem.matrix()), Ok(MATRIX.map(Vec::from).into()), "{text}");
    }
}

#[test]
fn a_picture_reads_the_same_however_it_is_drawn() {
    for (text, symbols) in [
        (" xx.\nxx.x\n  xx", None),
        ("Exercise 6.\n-----\n\n    X X .\n  X X . X  \n      X X\n", None),
        ("7x7\n xx.\n\nxx.x\n\n  xx\nx = peg, . = hole", None),
        ("Ex 1\n    x   x   .\nx   x   .   x\n        x   x", None),
        ("12\n xx.\nxx.x\n  xx", None),
        ("\t xx.\n\txx.x\n\t  xx", None),
        ("   a b c d\n1    x x .\n2  x x . x\n3      x x", None),
        (",x,x,.\nx,x,.,x\n,,\"x\",x", None),
        ("\tx\tx\t.\nx\tx\t.\tx\n\t\tx\tx", None),
        ("#oo.\noo.o\n##oo", Some("o.#")),
        (" 110\n1101\n  11", Some("10")),
        ("  ● ● ○\n● ● ○ ●\n    ● ●", Some("●,○")),
    ] {
        let read = parse(text, None, symbols.map(|symbols| symbols.parse().unwrap()));
        assert_eq!(read.map(|problem| problem.matrix()), Ok(MATRIX.map(Vec::from).into()), "{text}");
    }
}

#[test]
fn a_triangle_is_staggered_or_named() {
    let expected = problem("triangle15", "a2", None);
    for (text, lattice) in [
        ("    x\n   . x\n  x x x\n x x x x\nx x x x x", None),
        ("x\n.x\nxxx\nxxxx\nxxxxx", Some(Lattice::Triangular)),
        ("1\n0 1\n1 1 1\n1 1 1 1\n1 1 1 1 1", Some(Lattice::Triangular)),
    ] {
        let read = parse(text, lattice, None).unwrap();
        assert_eq!((read.matrix(), read.lattice()), (expected.matrix(), Lattice::Triangular), "{text}");
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_with_its_cause() {
    for (text, cause) in [
        (" \n,,\n", "it is empty"),
        ("ooo\no.o", "line 1 has \"o\""),
        ("ooo\no.o", "--symbols"),
        ("xox\nx.x\nxxx", "line 1 has \"o\""),
        ("x.x\nxxx\nooo", "line 3 has \"o\""),
        ("0011100\n1110111", "--symbols"),
        ("001\n001", "--symbols"),
        ("1 1 l 1\n1 0 1 1", "line 1 has \"l\""),
        ("1 1 0\n1 2 1", "line 2 has \"2\""),
        ("1,1,0\n,1,1", "line 2 has an empty cell"),
        ("xxx\nx.x\nxxx   (the last row)", "line 3 has \"(\""),
        ("x x x   x = peg\nx . x", "line 1 has \"=\""),
        ("1 1 0\n1 1 0  (this is the bottom row)", "line 2 has \"this\""),
        ("Initial state of the board: 1 1 0\n0 1 1", "line 1 has \"Initial\""),
        ("#DIV/0!,1,1,0\n1,1,1,0", "line 1 has \"#DIV/0!\""),
        ("x x x\nx . x\n x x x\nx x x", "line 3 is not lined up"),
        ("xx.\n.x.\n\n...\n.x.", "line 3 is blank"),
        ("1 1 0\n0 1 0\n\n0 0 0\n0 1 0", "line 4 seems to start a second matrix"),
        ("board = [[1, 1],\n [0, 1]]\nstart = (0, 1)", "line 3 comes after"),
        ("1 1 0\n1 1", "row 2 has 2 cells"),
        ("x\nxx\nx.x", "--lattice"),
        ("\txx\nxx.x", "tabs"),
        ("...\n...", "no pegs"),
        (&"x".repeat(27), "at most 26 columns"),
        (&"xxxxxxxxxx\n".repeat(13), "at most 128 holes, not 130"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
