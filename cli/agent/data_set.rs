//! Writing K-NN data to a file or to standard output.

use std::{
    fs::{File, Permissions},
    io::{self, BufWriter, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use boneyard_agents::knn::{self, CsvWriter};
use boneyard_dominoes::Round;
use tempfile::TempPath;

use crate::{exit::wrong_usage, output};

/// The output. It is written only once it is whole, so a mistake or a failure overwrites nothing.
pub struct DataSet {
    writer: CsvWriter<BufWriter<Box<dyn Write>>>,
    file: Option<Draft>,
    matches: usize,
    rows: usize,
}

impl DataSet {
    pub fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        let (out, file): (Box<dyn Write>, _) = match path {
            Some(path) => open(path).with_context(|| format!("cannot write {path:?}"))?,
            None => (Box::new(io::stdout()), None),
        };
        Ok(Self { writer: CsvWriter::new(BufWriter::new(out))?, file, matches: 0, rows: 0 })
    }

    pub fn add(&mut self, rounds: &[Round]) -> io::Result<()> {
        let rows: Vec<_> = rounds.iter().flat_map(knn::rows).collect();
        self.matches += 1;
        self.rows += rows.len();
        self.writer.write(&rows)
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()?;
        if let Some((draft, path)) = self.file {
            draft.persist(&path).with_context(|| format!("cannot write {path:?}"))?;
        }
        output::note(&format!("Wrote {} rows from {} matches.", self.rows, self.matches));
        Ok(())
    }
}

/// A temporary file, and the file that it will replace.
type Draft = (TempPath, PathBuf);

fn open(path: &Path) -> anyhow::Result<(Box<dyn Write>, Option<Draft>)> {
    // A device or a pipe cannot be replaced.
    if path.exists() && !path.is_file() {
        return Ok((Box::new(File::create(path)?), None));
    }
    let mut start = [0; 16];
    if File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"SQLite format 3\0"
    {
        return Err(wrong_usage("it is a database, such as the store, and was left untouched"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let usual = Permissions::from_mode(0o666);
    let (file, draft) =
        tempfile::Builder::new().permissions(usual).tempfile_in(path.parent().unwrap_or(&path))?.into_parts();
    Ok((Box::new(file), Some((draft, path))))
}
