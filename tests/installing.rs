//! What a user meets right after installing.

use crate::scratch::Scratch;

#[test]
fn the_version_is_the_packages() {
    assert_eq!(Scratch::new().text("--version"), format!("boneyard {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let scratch = Scratch::new();
    for (typed, completed) in [
        ("arena com", "compare"),
        ("arena run --gaun", "--gauntlet"),
        ("pegs solve --algorithm bi", "bidirectional"),
        ("agent new ty", "typescript"),
    ] {
        let script = format!(
            r#"eval "$(boneyard completions bash)"
            COMP_WORDS=(boneyard {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _boneyard boneyard "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(scratch.shell(&script).trim(), completed);
    }
    for shell in ["zsh", "fish"] {
        assert!(scratch.text(&format!("completions {shell}")).contains("gauntlet"), "{shell}");
    }
}
