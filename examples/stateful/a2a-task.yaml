sccheck: 1
name: A2A task
about: >-
  The life of a task in the Agent2Agent (A2A) Protocol Specification, with a pause for input and a cancel. Push
  notifications are separate HTTP requests, so a stale status can overtake a final one and reopen a finished task.
roles: {client: 1, server: 1}
define:
  states: [submitted, working, input_required, completed, failed, canceled, rejected]
  over(s): s in (completed, failed, canceled, rejected)
vars:
  server: {state: states, clock: 0..4}
  client: {view: states, latest: 0..4}
messages:
  status: {from: server, to: client, with: {task: states, timestamp: 1..4}}
  not_cancelable: {from: server, to: client}
moves:
  request: {by: client, to: server}
  start:
    by: server
    on: request
    with: {next: [working, rejected]}
    then: &update [state = next, clock = clock + 1, "send status(task = state, timestamp = clock)"]
  pause:  {by: server, with: {next: [input_required]}, when: state == working, then: *update, urgency: optional}
  finish: {by: server, with: {next: [completed, failed]}, when: state == working, then: *update}
  input:  {by: client, to: server, when: view == input_required}
  resume: {by: server, on: input, with: {next: [working]}, when: state == input_required, then: *update}
  cancel: {by: client, to: server, when: received(status) and not over(view), urgency: optional}
  stop:   {by: server, on: cancel, with: {next: [canceled]}, when: not over(state), then: *update}
  refuse: {by: server, on: cancel, when: over(state), then: send not_cancelable}
  learn:  {by: client, on: status, then: [view = status.task, latest = status.timestamp]}
network: {order: unordered}
properties:
  end_is_known:     {finally: over(server.state) implies client.view == server.state}
  task_ends:        {finally: over(server.state)}
  done_after_input: {possible: client.sent(input) and client.view == completed}
  can_cancel:       {possible: client.view == canceled}
  cancel_too_late:  {possible: client.received(not_cancelable)}
expect: {end_is_known: violated, task_ends: violated}
variants:
  final_sticks:                   # half a repair: a stale `working` can still hide `input_required`
    moves.learn.when: not over(view)
    expect: {task_ends: violated}
  by_timestamp:                   # the repair: drop a status that is older than the one in hand
    moves.learn.when: status.timestamp > latest
    expect: {}
  streamed: {network.order: fifo, expect: {}}     # or take all updates from one event stream
