version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
  # Only Boneyard speaks it, and its `format` field keeps unlike versions apart.
  ignore:
    - boneyard/queue
