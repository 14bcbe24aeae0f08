/* Two-phase commit with a crash and a loss: ../commit.yaml. SIZE participants, up to 8. */
#ifndef SIZE
#define SIZE 4
#endif
#include "each.h"

#define ALL ((1 << SIZE) - 1)
#define UNDECIDED 0
#define COMMITTED 1
#define ABORTED 2

unsigned log : 2;
bit begun, down, crashed, lost;

/* Sets of participants. One that is in none of the first three is working. */
byte prepared, committed, aborted, ready, inquired;

/* In flight; each is sent at most once for each participant. The log is written once, and a
   decision or an answer is sent after that, so its outcome is the log. */
byte prepare, yes, no, decision, inquire, answer;

#ifdef KEEP
byte gave_up;
byte decided;
#endif

#define WORKING (ALL & ~(prepared | committed | aborted))

inline decide(choice) {
  log = choice; ready = 0; decision = ALL;
  FORGET(begun = 0)
  RECORD(decided = decided + 1)
}

inline obey(p) {
  DEL(prepared, p);
  FORGET(DEL(inquired, p))
  if
  :: log == COMMITTED -> ADD(committed, p); DEL(aborted, p)
  :: else -> ADD(aborted, p); DEL(committed, p)
  fi
}

inline vote(p) {
  if
  :: HAS(WORKING, p) -> ADD(prepared, p); ADD(yes, p)
  :: HAS(aborted, p) -> ADD(no, p)
  :: else
  fi
}

/* A vote that reaches a coordinator that is down vanishes. */
inline tally(p) {
  if
  :: !down && log == UNDECIDED -> ready = (ready & ~(1 << p)) | HAS(yes, p)
  :: else
  fi;
  DEL(yes, p); DEL(no, p)
}

inline respond(p) {
  if
  :: log == UNDECIDED -> log = ABORTED; FORGET(ready = 0; begun = 0)
  :: else
  fi;
  ADD(answer, p)
}

#define STEPS(p) \
  :: d_step { HAS(WORKING, p) -> RECORD(ADD(gave_up, p)) ADD(aborted, p) } \
  :: d_step { HAS(prepared & ~inquired, p) -> ADD(inquired, p); ADD(inquire, p) } \
  :: d_step { HAS(prepare, p) -> DEL(prepare, p); vote(p) } \
  :: d_step { HAS((yes | no), p) -> tally(p) } \
  :: d_step { HAS(decision, p) -> DEL(decision, p); obey(p) } \
  :: d_step { HAS(inquire, p) && !down -> DEL(inquire, p); respond(p) } \
  :: d_step { HAS(answer, p) -> DEL(answer, p); obey(p) } \
  :: d_step { !lost && HAS(prepare, p) -> lost = 1; DEL(prepare, p) } \
  :: d_step { !lost && HAS((yes | no), p) -> lost = 1; DEL(yes, p); DEL(no, p) } \
  :: d_step { !lost && HAS(decision, p) -> lost = 1; DEL(decision, p) }

/* Nothing but a crash can happen. */
#define FINAL (!(prepare | yes | no | decision | inquire | answer) && !down && log != UNDECIDED && !WORKING && !(prepared & ~inquired))

#define agreement (!(committed && aborted))
#define all_learn ((log == COMMITTED -> committed : aborted) == ALL)
/* "Whenever P, eventually not P" fails just if a run ends with P. */
#define none_block (!prepared)

active proctype job() {
end:
  do
  :: d_step { !agreement -> assert(agreement) }
  :: d_step { FINAL && !(all_learn && none_block) -> assert(none_block); assert(all_learn) }
  :: d_step { log == UNDECIDED && !down && !begun -> begun = 1; prepare = ALL }
  :: d_step { log == UNDECIDED && !down && ready == ALL -> decide(COMMITTED) }
  :: d_step { log == UNDECIDED && !down -> decide(ABORTED) }
  :: d_step { !crashed -> crashed = 1; down = 1; ready = 0 }
  :: d_step { down -> down = 0 }
  EACH(SIZE, STEPS)
  od
}
