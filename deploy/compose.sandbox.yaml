# With compose.yaml, this lets the arena and the workers make sandboxes. docs/docker.md says what that gives up.
x-may-sandbox: &may-sandbox
  security_opt:
    - seccomp=unconfined # Docker's profile refuses new namespaces, mount and pivot_root.
    - apparmor=unconfined # Its profile refuses every mount.
    - systempaths=unconfined # The kernel mounts no new /proc while parts of the old one are covered.

services:
  arena: *may-sandbox
  worker: *may-sandbox
