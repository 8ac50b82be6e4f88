//! The projects that `agent new` writes. Their files are in `kits/`, under the name `my-agent`.

use boneyard_proto::{ADVICE_CONTRACT, AGENT_CONTRACTS};

const MAX_NAME_BYTES: usize = 60;
/// A project of such a name would replace or hide one of the tools that build it.
const TAKEN: &[&str] = &[
    "activate",
    "boneyard",
    "packaging",
    "grpcio-tools",
    "pygments",
    "cmakefiles",
    "eslint",
    "grpcio",
    "hatchling",
    "makefile",
    "mypy",
    "pip",
    "pip3",
    "protobuf",
    "pytest",
    "python",
    "python3",
    "ruff",
    "setuptools",
    "typescript",
];

/// A project's template in one language.
pub struct Kit {
    files: &'static [(&'static str, &'static str)],
    /// The folder for the `.proto` files, if it speaks gRPC.
    contracts: Option<&'static str>,
    /// Whether its server can offer the Advice service too.
    gives_advice: bool,
    file_to_edit: &'static str,
    /// Empty if there is nothing to build.
    build: &'static str,
    start: &'static str,
}

macro_rules! files {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("../kits/", $folder, "/", $path)))),+]
    };
}

pub const PYTHON: Kit = Kit {
    files: files!("python":
        "README.md", "gitignore", "pyproject.toml", "src/my_agent/__init__.py",
        "src/my_agent/__main__.py", "src/my_agent/agent.py", "src/my_agent/kit/__init__.py",
        "src/my_agent/kit/answers.py", "src/my_agent/kit/contracts.py", "src/my_agent/kit/decisions.py",
        "src/my_agent/kit/game.py", "src/my_agent/kit/observation.py", "src/my_agent/kit/server.py",
        "src/my_agent/py.typed", "tests/test_agent.py"
    ),
    contracts: Some("src/my_agent/kit/proto"),
    gives_advice: true,
    file_to_edit: "src/my_agent/agent.py",
    build: "python3 -m venv .venv && .venv/bin/pip install -e .",
    start: ".venv/bin/my-agent",
};

pub const TYPESCRIPT: Kit = Kit {
    files: files!("typescript":
        "README.md", "eslint.config.js", "gitignore", "package.json", "src/agent.ts", "src/dominoes.ts",
        "src/main.ts", "src/reflection.ts", "src/server.ts", "src/wire.ts", "tsconfig.json"
    ),
    contracts: Some("proto"),
    gives_advice: false,
    file_to_edit: "src/agent.ts",
    build: "npm install && npm run build",
    start: "node dist/main.js",
};

pub const CPP: Kit = Kit {
    files: files!("cpp":
        "CMakeLists.txt", "README.md", "gitignore", "proto/grpc/health/v1/health.proto",
        "src/agent.cpp", "src/agent.hpp", "src/dominoes.hpp", "src/server.cpp", "src/wire.cpp",
        "src/wire.hpp"
    ),
    contracts: Some("proto"),
    gives_advice: false,
    file_to_edit: "src/agent.cpp",
    build: "cmake -B build && cmake --build build",
    start: "build/my-agent",
};

/// Its module has a fixed name, since a folder's may be one of Go's own packages.
pub const GO: Kit = Kit {
    files: files!("go":
        "README.md", "agent.go", "agent_test.go", "dominoes/dominoes.go", "generate/main.go", "gitignore",
        "go.mod", "go.sum", "main.go", "server/failures.go", "server/server.go", "server/service.go",
        "wire/wire.go"
    ),
    contracts: Some("proto"),
    gives_advice: false,
    file_to_edit: "agent.go",
    build: "go generate && go build -o bin/my-agent",
    start: "bin/my-agent",
};

/// Its packages have fixed names, since a folder's may be a keyword.
pub const JAVA: Kit = Kit {
    files: files!("java":
        "README.md", "gitignore", "jvm.options", "pom.xml", "src/main/java/agent/Agent.java",
        "src/main/java/agent/Main.java", "src/main/java/agent/dominoes/Event.java",
        "src/main/java/agent/dominoes/Move.java", "src/main/java/agent/dominoes/Observation.java",
        "src/main/java/agent/dominoes/Rules.java", "src/main/java/agent/dominoes/Tile.java",
        "src/main/java/agent/server/AgentServer.java", "src/main/java/agent/server/Description.java",
        "src/main/java/agent/server/Failures.java", "src/main/java/agent/server/Service.java",
        "src/main/java/agent/server/WarmUp.java", "src/main/java/agent/server/Wire.java",
        "src/main/resources/warm-up.json", "src/test/java/agent/AgentTest.java"
    ),
    contracts: Some("proto"),
    gives_advice: false,
    file_to_edit: "src/main/java/agent/Agent.java",
    build: "mvn --quiet -DskipTests package",
    start: "java @jvm.options -jar target/my-agent.jar",
};

/// One Python script, which reads and prints lines.
pub const STDIO: Kit = Kit {
    files: files!("stdio": "README.md", "bot.py"),
    contracts: None,
    gives_advice: false,
    file_to_edit: "bot.py",
    build: "",
    start: "python3 bot.py",
};

/// A kit with a name filled in. Its paths and commands start in its folder.
pub struct Project {
    /// What the agent calls itself.
    pub name: String,
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
    /// Where its one function is.
    pub file_to_edit: String,
    /// The shell line that builds it; empty if there is nothing to build.
    pub build: String,
    /// The command that starts it.
    pub start: String,
    /// That command as an AGENT, such as `cmd:bin/bot`.
    pub agent: String,
}

impl Kit {
    /// The project for a folder of this name.
    pub fn project(&self, folder: &str) -> Project {
        let (name, module) = names(folder);
        let fill = |text: &str| {
            let parts = text.split("my-agent").map(|part| part.replace("my_agent", &module));
            parts.collect::<Vec<_>>().join(&name)
        };
        // Cargo would obey a real .gitignore in the template.
        let own = self
            .files
            .iter()
            .map(|(path, text)| (fill(&path.replace("gitignore", ".gitignore")), fill(text)));
        let contracts = self.contracts.into_iter().flat_map(|folder| {
            let files = AGENT_CONTRACTS.into_iter().chain(self.gives_advice.then_some(ADVICE_CONTRACT));
            files.map(move |(path, text)| (format!("{}/{path}", fill(folder)), text.to_owned()))
        });
        let (build, start) = (fill(self.build), fill(self.start));
        let agent = format!("{}:{start}", if self.contracts.is_some() { "cmd" } else { "stdio" });
        let manifest = ("boneyard.toml".to_owned(), manifest(&agent, &build));
        Project {
            files: own.chain(contracts).chain([manifest]).collect(),
            file_to_edit: fill(self.file_to_edit),
            build,
            start,
            agent,
            name,
        }
    }
}

/// No kit's commands, and no name, have a character that TOML would need escaped.
fn manifest(agent: &str, build: &str) -> String {
    let build = if build.is_empty() { String::new() } else { format!("build = \"{build}\"\n") };
    format!("# This agent's commands, which run in this folder.\nagent = \"{agent}\"\n{build}")
}

/// A name that pip, npm and CMake all accept, and a module's name that is neither a keyword nor one of
/// Python's own.
fn names(folder: &str) -> (String, String) {
    let folder = folder[..folder.floor_char_boundary(MAX_NAME_BYTES)].to_lowercase();
    let words = folder.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = match words.collect::<Vec<_>>().join("-") {
        name if name.is_empty() => "my-agent".to_owned(),
        name if name.starts_with(|symbol: char| symbol.is_ascii_digit()) => format!("agent-{name}"),
        name if TAKEN.contains(&name.as_str()) => format!("{name}-agent"),
        name => name,
    };
    let is_safe = name.contains('-') || name.ends_with("bot") || name.ends_with("agent");
    let module = name.replace('-', "_") + if is_safe { "" } else { "_agent" };
    (name, module)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    const KITS: [(&str, Kit); 6] = [
        ("python", PYTHON),
        ("typescript", TYPESCRIPT),
        ("cpp", CPP),
        ("go", GO),
        ("java", JAVA),
        ("stdio", STDIO),
    ];

    #[test]
    fn any_folder_gives_names_that_build() {
        for (folder, name, module) in [
            ("bot", "bot", "bot"),
            ("Ann's Bot (v2)", "ann-s-bot-v2", "ann_s_bot_v2"),
            ("random", "random", "random_agent"),
            ("python", "python-agent", "python_agent"),
            ("2026", "agent-2026", "agent_2026"),
            ("代理", "my-agent", "my_agent"),
        ] {
            assert_eq!(names(folder), (name.to_owned(), module.to_owned()));
        }
    }

    #[test]
    fn every_file_of_a_kit_is_listed() {
        fn count(path: &Path) -> usize {
            fs::read_dir(path).map_or(1, |entries| entries.map(|entry| count(&entry.unwrap().path())).sum())
        }
        for (folder, kit) in KITS {
            assert_eq!(count(&Path::new("kits").join(folder)), kit.files.len(), "{folder}");
        }
    }

    #[test]
    fn a_readme_gives_its_kits_commands() {
        for (folder, kit) in KITS {
            let Project { files, build, agent, .. } = kit.project("ann");
            let (_, readme) = files.iter().find(|(path, _)| path == "README.md").unwrap();
            for command in build.split(" && ").chain([agent.as_str()]) {
                assert!(readme.contains(command), "{folder}: {command}");
            }
        }
    }
}
