//! A submission's files, checked and frozen.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use boneyard_proto::league::v1::{File, Folder, submit_request};
use prost::Message;
use sha2::{Digest, Sha256};

use super::{
    ignoring::is_left_out,
    manifest::{self, Manifest},
    reading::{Gathered, read_zip},
};
use crate::tournament::limits;

/// Its paths stay within its folder, and its manifest is sound.
pub struct Code {
    /// By path.
    pub(crate) folder: Folder,
    pub(super) manifest: Manifest,
}

impl Code {
    /// Checks what a caller has sent.
    pub fn submitted(code: submit_request::Code) -> Result<Self, String> {
        Self::of(match code {
            submit_request::Code::Folder(folder) => folder.files,
            submit_request::Code::Zip(bytes) => read_zip(&bytes)?,
        })
    }

    /// The code that has this hash, from bytes that are said to be it.
    pub(crate) fn verified(hash: &str, bytes: &[u8]) -> Result<Self, String> {
        if hash_of(bytes) != hash {
            return Err(format!("what was fetched as the code {hash} has another hash"));
        }
        Self::of(Folder::decode(bytes).map_err(|error| error.to_string())?.files)
    }

    /// Its hash and its bytes. They depend only on the paths, the contents and what is executable.
    pub(crate) fn frozen(&self) -> (String, Vec<u8>) {
        let bytes = self.folder.encode_to_vec();
        (hash_of(&bytes), bytes)
    }

    /// Into a folder that is new.
    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        for File { path, content, is_executable } in &self.folder.files {
            let path = folder.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mode = if *is_executable { 0o755 } else { 0o644 };
            fs::File::options().write(true).create_new(true).mode(mode).open(path)?.write_all(content)?;
        }
        Ok(())
    }

    fn of(given: Vec<File>) -> Result<Self, String> {
        let mut gathered = Gathered::default();
        for File { path, content, is_executable } in given.into_iter().filter(|file| !is_left_out(&file.path))
        {
            let leaves = path.split('/').any(|part| ["", ".", ".."].contains(&part));
            if leaves || path.contains('\0') || path.len() > limits::PATH_BYTES {
                return Err(format!(
                    "{path:?} is not a path of at most {} bytes within the folder",
                    limits::PATH_BYTES
                ));
            }
            gathered.add(path, content.as_slice(), is_executable)?;
        }
        let mut files = gathered.files;
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut seen = HashSet::new();
        for File { path, .. } in &files {
            if Path::new(path).ancestors().any(|above| seen.contains(above)) {
                return Err(format!("{path:?} is there twice, or lies within a file"));
            }
            seen.insert(Path::new(path));
        }
        let Some(own) = files.iter().find(|file| file.path == manifest::NAME) else {
            let is_like = |file: &&File| file.path.to_lowercase().contains(manifest::NAME);
            let near =
                files.iter().find(is_like).map(|file| format!(", only {:?}", file.path)).unwrap_or_default();
            return Err(format!(
                "there is no {} in the folder{near}; write one, with a line such as {}",
                manifest::NAME,
                manifest::EXAMPLE
            ));
        };
        Ok(Self { manifest: Manifest::read(&own.content)?, folder: Folder { files } })
    }
}

pub(crate) fn hash_of(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Code as an entrant of a tournament, whose `agent` is `code/HASH/MEMORY`.
pub(crate) struct CodeAgent<'a> {
    pub hash: &'a str,
    pub memory: u64,
}

impl<'a> CodeAgent<'a> {
    pub fn parse(agent: &'a str) -> Option<Self> {
        let (hash, memory) = agent.strip_prefix("code/")?.split_once('/')?;
        Some(Self {
            hash,
            memory: memory
                .parse()
                .ok()
                .filter(|memory| is_hash(hash) && limits::AGENT_MEMORY.contains(memory))?,
        })
    }

    pub fn text(&self) -> String {
        format!("code/{}/{}", self.hash, self.memory)
    }
}

#[cfg(test)]
mod tests {
    use zip::{ZipWriter, write::SimpleFileOptions};

    use super::*;

    const MANIFEST: (&str, &str) = ("boneyard.toml", manifest::EXAMPLE);

    fn folder(files: &[(&str, &str)]) -> Result<Code, String> {
        Code::of(
            files
                .iter()
                .map(|&(path, text)| File { path: path.into(), content: text.into(), is_executable: false })
                .collect(),
        )
    }

    fn zipped(files: &[(&str, &str)]) -> Result<Code, String> {
        let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
        for &(path, text) in files {
            match text.strip_prefix("-> ") {
                Some(target) => archive.add_symlink(path, target, SimpleFileOptions::default()).unwrap(),
                None => {
                    archive.start_file(path, SimpleFileOptions::default()).unwrap();
                    archive.write_all(text.as_bytes()).unwrap();
                }
            }
        }
        Code::submitted(submit_request::Code::Zip(archive.finish().unwrap().into_inner()))
    }

    #[test]
    fn the_same_files_have_the_same_hash_however_they_come() {
        let (ignored, kept) = ((".gitignore", "*.log\r\n/build/\r\n"), ("src/.gitignore", "!kept.log"));
        let (hash, bytes) = folder(&[MANIFEST, ignored, kept, ("src/kept.log", "a")]).unwrap().frozen();
        assert_eq!(
            folder(&[("src/kept.log", "a"), (".git/HEAD", ""), kept, ignored, MANIFEST]).unwrap().frozen().0,
            hash
        );
        let within = [
            ("my bot/boneyard.toml", MANIFEST.1),
            ("my bot/.gitignore", ignored.1),
            ("my bot/src/.gitignore", kept.1),
            ("my bot\\src\\kept.log", "a"),
            ("my bot/run.log", ""),
            ("my bot/build/python", "-> /usr/bin/python3"),
            ("my bot/env/bin/python", "-> /usr/bin/python3"),
            ("my bot/env/pyvenv.cfg", ""),
            ("__MACOSX/my bot/._boneyard.toml", ""),
        ];
        assert_eq!(zipped(&within).unwrap().frozen().0, hash);
        assert_ne!(folder(&[MANIFEST, ignored, kept, ("src/kept.log", "b")]).unwrap().frozen().0, hash);
        assert!(Code::verified(&hash, &bytes).is_ok() && Code::verified(&hash, &bytes[1..]).is_err());
    }

    #[test]
    fn what_could_leave_the_folder_or_fill_the_disk_is_refused() {
        let large = " ".repeat(limits::CODE_BYTES);
        for (file, cause) in [
            (("../up", ""), "within the folder"),
            (("/etc/x", ""), "within the folder"),
            (("a/../../up", ""), "within the folder"),
            (("boneyard.toml/inner", ""), "lies within a file"),
            (("large", large.as_str()), "16 MiB"),
        ] {
            for read in [folder, zipped] {
                assert!(read(&[MANIFEST, file]).err().unwrap().contains(cause), "{}", file.0);
            }
        }
        assert!(zipped(&[MANIFEST, ("link", "-> ../../store.db")]).err().unwrap().contains("is a link"));
        let names: Vec<String> = (0..limits::CODE_FILES).map(|number| number.to_string()).collect();
        let many: Vec<_> = names.iter().map(|name| (name.as_str(), "")).chain([MANIFEST]).collect();
        assert!(zipped(&many).err().unwrap().contains("1000 files"));
    }

    #[test]
    fn a_mistaken_manifest_is_named() {
        assert!(folder(&[("boneyard.toml", "\u{feff}agent = ' cmd:./bot'\r\nbuild = 'make'\r\n")]).is_ok());
        for (file, cause) in [
            (("Boneyard.toml.txt", MANIFEST.1), "only \"Boneyard.toml.txt\""),
            (("boneyard.toml", "agent = 'python3 bot.py'"), "must be a stdio: or cmd: command"),
            (("boneyard.toml", "agent = 'http://127.0.0.1:1'"), "must be a stdio: or cmd: command"),
            (("boneyard.toml", "agent = 'cmd:a'\nshare = ['/']"), "unknown field `share`"),
        ] {
            assert!(folder(&[file]).err().unwrap().contains(cause), "{cause}");
        }
    }
}
