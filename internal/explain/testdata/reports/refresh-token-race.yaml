# crossed: a second tab refreshes with the old token while the new one is on its way, and reuse detection ends the session.
sccheck: 1
roles: {browser: 1, auth: 1}
vars:
  browser: {token: {values: 1..3, start: 1}}
  auth: {current: {values: 1..3, start: 1}, revoked: bool}
messages:
  refresh: {from: browser, to: auth, with: {token: 1..3}}
  rotated: {from: auth, to: browser, with: {token: 1..3}}
moves:
  tab: {by: browser, times: 2, then: send refresh(token = token)}
  rotate: {by: auth, on: refresh, when: refresh.token == current, then: [current = current + 1, send rotated(token = current)]}
  detect_reuse: {by: auth, on: refresh, when: refresh.token != current, then: revoked = true}
  keep: {by: browser, on: rotated, then: token = rotated.token}
properties:
  logged_out: {never: auth.revoked}
