//! Which source files may import which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// From the lowest.
const ARENA_LAYERS: &[&[&str]] = &[
    &["blocking", "tournament"],
    &["statistics"],
    &["store"],
    &["agent"],
    &["submission"],
    &["run"],
    &["queue"],
    &["advice", "check", "games", "league"],
    &["service", "relay"],
];

type Module = Vec<String>;

/// Each module of the crate in this folder, and the others that its `use` lines name. Tests are left out.
fn imports(folder: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let module = |file: &Path| -> Module {
        let relative = file.strip_prefix(folder).unwrap().with_extension("");
        relative.to_str().unwrap().split('/').map(str::to_owned).collect()
    };
    let mut files: BTreeMap<_, _> =
        sources(folder.into()).into_iter().map(|file| (module(&file), file)).collect();
    files.retain(|module, _| !["lib", "main", "tests"].contains(&module.last().unwrap().as_str()));
    let imported = |importer: &Module, file: &Path| {
        let text = fs::read_to_string(file).unwrap();
        let statements = text.split_inclusive(";\n").filter_map(|statement| {
            let start = ["\nuse ", "\npub use ", "\npub(crate) use "]
                .map(|keyword| format!("\n{statement}").split_once(keyword).map(|(_, tree)| tree.to_owned()));
            start.into_iter().flatten().next()
        });
        let file_of = |path: Module| {
            let base = match path[0].as_str() {
                "crate" => &[],
                "super" => &importer[..importer.len() - 1],
                "self" => &importer[..],
                _ => return None,
            };
            let whole = [base, &path[1..]].concat();
            (1..=whole.len()).rev().map(|end| whole[..end].to_vec()).find(|start| files.contains_key(start))
        };
        statements.flat_map(|tree| paths(&tree)).filter_map(file_of).collect()
    };
    files.iter().map(|(module, file)| (module.clone(), imported(module, file))).collect()
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => path.extension().is_some_and(|ending| ending == "rs").then_some(path).into_iter().collect(),
    }
}

/// The paths in a tree such as `a::{b, c::D};`.
fn paths(tree: &str) -> Vec<Module> {
    let (mut all, mut path, mut depths) = (Vec::new(), Module::new(), vec![0]);
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (words, mark) = piece.split_at(piece.len() - 1);
        path.extend(words.split("::").map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()));
        if mark == "{" {
            depths.push(path.len());
            continue;
        }
        all.extend((path.len() > *depths.last().unwrap()).then(|| path.clone()));
        depths.pop_if(|_| mark == "}");
        path.truncate(*depths.last().unwrap());
    }
    all
}

#[test]
fn each_layer_of_the_arena_uses_only_lower_ones() {
    let height =
        |module: &Module| ARENA_LAYERS.iter().position(|layer| layer.contains(&&*module[0])).unwrap();
    let imports = imports("arena/src");
    assert!(imports.values().flatten().count() > 100);
    for (importer, imported) in &imports {
        for other in imported.iter().filter(|other| other[0] != importer[0]) {
            assert!(height(other) < height(importer), "{importer:?} imports {other:?}");
        }
    }
}

#[test]
fn no_two_files_import_each_other() {
    let mut pairs = Vec::new();
    for folder in ["agents/src", "arena/src", "cli", "dominoes/src", "proto/src", "solver/src", "web/src"] {
        let imports = imports(folder);
        for (one, imported) in &imports {
            let mutual = imported.iter().filter(|&other| one < other && imports[other].contains(one));
            pairs.extend(mutual.map(|other| format!("{folder}: {} and {}", one.join("/"), other.join("/"))));
        }
    }
    assert!(pairs.is_empty(), "{pairs:#?}");
}
