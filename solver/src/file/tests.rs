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
fn our_own_drawing_keeps_its_empty_rows_and_its_columns() {
    for (text, lattice, matrix) in [
        ("   a b c\n1  x   x\n2  x   x\n3  .   .", Lattice::Square, "1 -1 1\n1 -1 1\n0 -1 0"),
        ("   a b c\n1  x\n2    x\n3      .\n\nNo solution", Lattice::Diagonal, "1 -1 -1\n-1 1 -1\n-1 -1 0"),
        ("   a b c d\n1\n2    x x .", Lattice::Square, "-1 -1 -1 -1\n-1 1 1 0"),
        ("   a b c\n1  x x .\n2\n3  x . x", Lattice::Square, "1 1 0\n-1 -1 -1\n1 0 1"),
        ("   a\n1  x\n2  x\n3  .", Lattice::Square, "1\n1\n0"),
        ("1\n2    .\n3   x x\n4  x x x", Lattice::Triangular, "-1 -1 -1\n0 -1 -1\n1 1 -1\n1 1 1"),
    ] {
        let [drawn, written] = [text, matrix].map(|text| parse(text, Some(lattice), None).unwrap().matrix());
        assert_eq!(drawn, written, "{text}");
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

/// Rows of `x` and `.` in each way that people line them up, as pictures and as matrices. Each comes with
/// its symbols, and with whether it shows its own lattice.
fn drawings(rows: &[&str]) -> Vec<(String, Option<Symbols>, bool)> {
    let width = rows.iter().map(|row| row.len()).max().unwrap();
    let widest = rows.iter().position(|row| row.len() == width).unwrap();
    let indents: [&dyn Fn(usize, usize) -> usize; 6] = [
        &|_, _| 0,
        &|_, room| room,
        &|_, room| room / 2,
        &|_, room| room.div_ceil(2),
        &|row, room| if row < widest { room } else { 0 },
        &|row, room| if row > widest { room } else { 0 },
    ];
    let each = |rows: &[String], line: &dyn Fn(&str) -> String| {
        rows.iter().map(|row| line(row)).collect::<Vec<_>>().join("\n")
    };
    let spaced = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let numbers = |row: &str| {
        row.chars().map(|cell| ["-1", "0", "1"][" .x".find(cell).unwrap()]).collect::<Vec<_>>().join(",")
    };
    let mut drawings = Vec::new();
    for indent in indents {
        let line = |(index, row): (usize, &&str)| " ".repeat(indent(index, width - row.len())) + row;
        let rows: Vec<_> = rows.iter().enumerate().map(line).collect();
        let filled = |row: &str| numbers(&format!("{row:width$}"));
        let forms: [&dyn Fn(&str) -> String; 4] = [&str::to_owned, &spaced, &numbers, &filled];
        drawings.extend(forms.map(|form| (each(&rows, form), None, false)));
    }
    let staggered: Vec<_> = rows.iter().map(|row| format!("{:^1$}", spaced(row), 2 * width - 1)).collect();
    drawings.extend([
        (each(&staggered, &str::to_owned), None, true),
        (each(&staggered, &spaced), None, true),
        (each(&staggered, &numbers), None, false),
        (each(&staggered, &|row| row.replace(' ', "#")), "x.#".parse().ok(), false),
    ]);
    drawings
}

#[test]
fn a_triangle_or_a_hexagon_is_one_board_however_it_is_lined_up() {
    for (rows, pegs_and_holes) in [
        (&["x", ".x", "xxx", "xxxx"][..], "x###/.x##/xxx#/xxxx"),
        (&[".xxxx", "xxxx", "xxx", "xx", "x"], ".xxxx/#xxxx/##xxx/###xx/####x"),
        (&["x.x", "xxxx", "xxxxx", "xxx.", "xxx"], "x.x##/xxxx#/xxxxx/#xxx./##xxx"),
        (&[".xxx", "xxxxx", "xxxxxx", "xxxxx", "xxxx"], ".xxx##/xxxxx#/xxxxxx/#xxxxx/##xxxx"),
        (&[".x", "xxx", "xxxx", "xxx"], ".x##/xxx#/xxxx/#xxx"),
        (&["xxx.x", "xxxx", "xxx"], "xxx.x/#xxxx/##xxx"),
    ] {
        let cells = |row: &str| row.chars().map(|cell| "#.x".find(cell).unwrap() as i32 - 1).collect();
        let expected: Vec<Vec<i32>> = pegs_and_holes.split('/').map(cells).collect();
        for (text, symbols, is_staggered) in drawings(rows) {
            let named = parse(&text, Some(Lattice::Triangular), symbols.clone());
            assert_eq!(named.map(|problem| problem.matrix()).as_ref(), Ok(&expected), "{text}");
            match parse(&text, None, symbols) {
                Ok(problem) => assert!(is_staggered && problem.lattice() == Lattice::Triangular, "{text}"),
                Err(error) => assert!(!is_staggered && error.contains("say --lattice"), "{text}: {error}"),
            }
        }
    }
}

#[test]
fn a_staggered_matrix_keeps_its_stagger_whatever_its_outline() {
    let [matrix, picture] =
        ["0 1 1\n 1 1 1\n  1 1 1", ". x x\n x x x\n  x x x"].map(|text| read(text).unwrap());
    assert_eq!((matrix.matrix(), matrix.lattice()), (picture.matrix(), Lattice::Triangular));
    // A pasted matrix often loses the blank before its first row.
    assert_eq!(read("0 1 1\n 1 1 1\n 1 1 1").unwrap().lattice(), Lattice::Square);
}

#[test]
fn a_star_is_known_by_its_symmetry() {
    let expected = read("   x\nx x x x\n x . x\nx x x x\n   x").unwrap().matrix();
    for text in ["x\nxxxx\nx.x\nxxxx\nx", "   x\n xxxx\n x.x\nxxxx\n x", " x\nxxxx\n x.x\n xxxx\n   x"] {
        assert_eq!(parse(text, Some(Lattice::Triangular), None).unwrap().matrix(), expected, "{text}");
    }
}

#[test]
fn other_shapes_keep_their_columns_on_any_lattice() {
    let boards = ["english", "european", "diamond41", "wiegleb", "square6"];
    let matrices = boards.map(|name| Problem::named(name).unwrap().matrix());
    for matrix in matrices.into_iter().chain([MATRIX.map(Vec::from).into()]) {
        for lattice in [None, Some(Lattice::Square), Some(Lattice::Triangular)] {
            assert_eq!(parse(&format!("{matrix:?}"), lattice, None).unwrap().matrix(), matrix);
        }
    }
    let staircase = parse("xx.\nxx\nx", Some(Lattice::Square), None).unwrap();
    assert_eq!(staircase.matrix(), [[1, 1, 0], [1, 1, -1], [1, -1, -1]]);
    let framed = parse("-1 -1 -1 -1\n-1 0 -1 -1\n-1 1 1 -1\n-1 1 1 1", Some(Lattice::Triangular), None);
    assert_eq!(framed.unwrap().holes()[0].to_string(), "b2");
}

#[test]
fn a_figure_that_is_turned_or_crooked_is_refused() {
    for (text, cause) in [
        ("x\n  x\nx   x\n  x   .\nx   x\n  x\nx", "turn it"),
        ("  x\nx   x\n  .\nx   x\n  x", "turn it"),
        ("  x\nx   x\n  .\nx   x\n  x\nx   x\n  x", "turn it"),
        ("x\nxxx\nxxxx.\nxxxx\nxx", "turn it"),
        (".\n   x x\n  x x x\n x x x x\nx x x x x", "not lined up"),
        (".\n   xx\n  xxx\n xxxx\nxxxxx", "not lined up"),
    ] {
        assert!(read(text).is_err(), "{text}");
        let error = parse(text, Some(Lattice::Triangular), None).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_short_title_is_skipped() {
    for title in [
        "Box", "hex", "SIX", "Ex", "T", "No. 10", "A:", "10\n", "Ox\n", "O\n=", "1. Box", "33", "#7",
        "Box\n---",
    ] {
        for board in [" xx.\nxx.x\n  xx", "-1 1 1 0\n1 1 0 1\n-1 -1 1 1"] {
            let read = read(&format!("{title}\n{board}")).map(|problem| problem.matrix());
            assert_eq!(read, Ok(MATRIX.map(Vec::from).into()), "{title}\n{board}");
        }
    }
}

#[test]
fn a_matrix_may_have_other_numbers() {
    for (text, symbols) in [
        ("0 1 1 2\n1 1 2 1\n0 0 1 1", "120"),
        ("Box\n[[0, 2, 2, 1],\n [2, 2, 1, 2],\n [0, 0, 2, 2]]", "2,1,0"),
        ("0,2,2,1;2,2,1,2;0,0,2,2", "210"),
        ("0  2 2 1\n2 2 1 2\n0 0 2 2", "2 1 0"),
        ("0 1 1 -1\n1 1 -1 1\n0 0 1 1", "1,-1,0"),
        ("-1 2 2 0\n2 2 0 2\n-1 -1 2 2", "20-1"),
        ("9 10 10 2\n10 10 2 10\n8 9 10 10", "10,2,9,8"),
        ("2.0;1.0;1.0;0.0\n1.0;1.0;0.0;1.0\n2.0;2.0;1.0;1.0", "102"),
        ("  1 1 0\n1 1 0 1\n    1 1", "1,0"),
        ("2110\n1101\n2211", "10,2"),
    ] {
        let read = parse(text, None, Some(symbols.parse().unwrap()));
        assert_eq!(read.map(|problem| problem.matrix()), Ok(MATRIX.map(Vec::from).into()), "{text}");
    }
    let error = parse("[[2, 2, 1], [2, 3, 2]]", None, "2,1,0".parse().ok()).unwrap_err();
    assert!(error.starts_with("line 1 has \"3\". A matrix has 0 off the board, 1 for an empty"), "{error}");
    assert!(["1", "1,1", "-1,-1"].iter().all(|symbols| symbols.parse::<Symbols>().is_err()));
}

#[test]
fn a_board_alone_needs_no_pegs() {
    let full = MATRIX.map(|row| row.map(|cell| cell | 1).to_vec());
    for (text, symbols) in [
        (" ...\n....\n  ..", ""),
        (" xxx\nxxxx\n  xx", ""),
        (" xx.\nxx.x\n  xx", ""),
        ("-1 0 0 0\n0 0 0 0\n-1 -1 0 0", ""),
        ("0 1 1 1\n1 1 1 1\n0 0 1 1", "1,2,0"),
        (".xxx\nxxxx\n..xx", "xo."),
    ] {
        assert_eq!(parse_board(text, None, symbols.parse().ok()).unwrap().matrix(), full, "{text}");
    }
    for (mask, as_holes) in [("0 1 1 1\n1 1 1 1\n0 0 1 1", "1,0"), (".xxx\nxxxx\n..xx", "x.")] {
        assert!(parse_board(mask, None, None).unwrap_err().contains("could be off the board"));
        assert_eq!(parse_board(mask, None, as_holes.parse().ok()).unwrap().holes().len(), 12);
    }
}

#[test]
fn a_game_id_is_a_square_board() {
    for text in [
        "4x3:OPPHPPHPOOPP",
        "  4x3random:OPPHPPHPOOPP\r\n",
        "Pegs, from Tuesday\nGame ID: \"4x3:OPPHPPHPOOPP\"\nSeed: 4x3random#123",
        "https://example.org/puzzles/js/pegs.html#4x3:OPPHPPHPOOPP",
        "1\npegs.html#4x3%3AOPPHPPHPOOPP",
        "7x7:English\n xx.\nxx.x\n  xx",
    ] {
        assert_eq!(read(text).map(|problem| problem.matrix()), Ok(MATRIX.map(Vec::from).into()), "{text}");
    }
    assert_eq!(read("3:POOPPOPPH").unwrap().lattice(), Lattice::Square);
    assert!(parse("4x1:PPHP", Some(Lattice::Triangular), None).unwrap_err().contains("is square"));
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
        ("  e\n x x\nx x x", "line 1 has \"e\""),
        ("  e\n\n x x\n\nx x x", "line 1 has \"e\""),
        ("  _\n x x\nx x x", "line 1 has \"_\""),
        ("  1\n x x\nx x x", "line 1 has \"1\""),
        ("+\nxx\nxxx", "line 1 has \"+\""),
        ("xx.xx\n xxx\n ---", "line 3 has \"-\""),
        ("x . x\nx x x\n_ _ _", "line 3 has \"_\""),
        ("Exxx\n xxx\n x.x", "line 1 has \"E\""),
        ("T  .\n  x x\n x x x", "line 1 has \"T\""),
        ("1 1 0\n1 o 1", "line 2 has \"o\""),
        ("SxF\nx.x", "line 1 has \"S\""),
        ("T\nxx.x", "leave a blank line below it"),
        ("ooo\n x.x", "line 1 has \"o\""),
        ("l\n1 1\n1 0 1\n1 1 1 1", "line 1 has \"l\""),
        ("2\n1 1\n1 0 1\n1 1 1 1", "line 1 has \"2\""),
        ("110\n1 1 0", "line 1 has \"110\""),
        ("7x7cross#482910", "random seed"),
        ("pegs.html#7x7random%23482910", "random seed"),
        ("4x2:PPHP", "has 4 cells, but 4x2 needs 8"),
        ("4x1:PPXP", "has 'X'"),
        ("4x1:PPHP\n4x1:PHPP", "line 2 has a second game id"),
        ("4000000000x4000000000:PPH", "at most 128 rows"),
        ("0x0:", "no pegs"),
        ("\txx\nxx.x", "tabs"),
        ("...\n...", "no pegs"),
        (&"x".repeat(27), "at most 26 columns"),
        (&"xxxxxxxxxx\n".repeat(13), "at most 128 holes, not 130"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
