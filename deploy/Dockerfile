# Its context is the folder above: a checkout, which it compiles, or an unpacked release archive, whose binary it takes.
FROM rust:1.95-slim-trixie AS build
WORKDIR /boneyard
COPY . .
RUN test -x bin/boneyard || cargo install --locked --path . --root .

FROM debian:trixie-slim
# bubblewrap is the sandbox, curl makes the health checks, and procps helps to end agents.
# Add whatever else your agents are written in.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl procps python3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data boneyard \
    && install --directory --owner boneyard --group boneyard --mode 700 /data
COPY --from=build /boneyard/bin/boneyard /usr/local/bin/
USER 10001:10001
WORKDIR /data
ENV BONEYARD_DB=/data/boneyard.db
ENTRYPOINT ["boneyard"]
CMD ["--help"]
