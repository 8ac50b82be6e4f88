//! Generates Rust from the contracts, with a compiler written in Rust so that nobody needs `protoc`.

use std::error::Error;

const CONTRACTS: [&str; 8] = [
    "boneyard/dominoes/v1/dominoes.proto",
    "boneyard/agent/v1/agent.proto",
    "boneyard/advice/v1/advice.proto",
    "boneyard/arena/v1/arena.proto",
    "boneyard/league/v1/league.proto",
    "boneyard/user/v1/user.proto",
    "boneyard/queue/v1/queue.proto",
    "boneyard/solver/v1/solver.proto",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=boneyard");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).include_imports(true).open_files(CONTRACTS)?;

    let mut config = prost_build::Config::new();
    config.prost_path("crate::small_lists");
    generate(&compiler, config)
}

#[cfg(not(feature = "grpc"))]
fn generate(compiler: &protox::Compiler, mut config: prost_build::Config) -> Result<(), Box<dyn Error>> {
    Ok(config.compile_fds(compiler.file_descriptor_set())?)
}

#[cfg(feature = "grpc")]
fn generate(compiler: &protox::Compiler, config: prost_build::Config) -> Result<(), Box<dyn Error>> {
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        // Channels are built in `channel.rs` alone.
        .build_transport(false)
        // So that a new call breaks nobody who implements a service.
        .generate_default_stubs(true)
        .extern_path(".boneyard.agent.v1.DecideRequest", "crate::batch::DecideRequest")
        .extern_path(".boneyard.agent.v1.DecideResponse", "crate::decisions::DecideResponse")
        .emit_rerun_if_changed(false)
        .compile_fds_with_config(compiler.file_descriptor_set(), config)?;
    Ok(())
}
