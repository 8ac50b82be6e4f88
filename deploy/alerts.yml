# Alerting rules for Prometheus. docs/monitoring.md says how to load them.
groups:
  - name: boneyard
    rules:
      - alert: BoneyardDown
        expr: up{job="boneyard"} == 0 or boneyard_ready == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer, or is not ready. Its /readyz says why."

      - alert: BoneyardBrokerAway
        expr: boneyard_broker_connected == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} has lost its broker."

      - alert: BoneyardRunFailed
        expr: increase(boneyard_failed_runs_total[15m]) > 0
        annotations:
          summary: "An error has stopped a tournament on {{ $labels.instance }}. Is its disk full?"

      - alert: BoneyardStalled
        expr: boneyard_running_tournaments > 0 and rate(boneyard_matches_total[10m]) == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} runs a tournament, but stores no match. Has it any workers?"

      - alert: BoneyardSubmissionsPileUp
        expr: max(boneyard_waiting_submissions) > 20
        for: 30m
        annotations:
          summary: "{{ $value }} submissions wait for their turn. More workers would help."

      - alert: BoneyardSolverOverloaded
        expr: increase(boneyard_solver_searches_total{outcome="refused"}[15m]) > 0
        annotations:
          summary: "{{ $labels.instance }} has turned searches away, since all its threads were busy."
