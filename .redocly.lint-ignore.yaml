# These paths are released, so they cannot move. None is ambiguous in use: the rule does not see that one
# path of each pair takes an integer where the other has a word. A new path gets no entry here.
schema/openapi.json:
  no-ambiguous-paths:
    - "#/paths/~1alerts~1rules~1{rule_id}"
    - "#/paths/~1automations~1webhook~1{token}"
    - "#/paths/~1notifications~1schedules~1{schedule_id}"
    - "#/paths/~1notifications~1{channel_id}~1preferences"
    - "#/paths/~1notifications~1{channel_id}~1test"
    - "#/paths/~1notifications~1{channel_id}~1toggle"
