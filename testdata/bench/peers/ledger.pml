/* A ledger with retries, duplicates and loss: ../ledger.yaml. SIZE keys, up to 9. */
#ifndef SIZE
#define SIZE 5
#endif
#include "each.h"

/* Two bits for each key: its tries (up to 2), and its posts (2) and acks (3) in flight. */
unsigned tries : 18;
unsigned posts : 18;
unsigned acks : 18;
#define COUNT(counters, k) ((counters >> (2 * k)) & 3)
#define UP(counters, k) counters = counters + (1 << (2 * k))
#define DOWN(counters, k) counters = counters - (1 << (2 * k))
#define ZERO(counters, k) counters = counters & ~(3 << (2 * k))

/* Sets of keys. */
unsigned acked : 9;
unsigned posted : 9;

unsigned balance : 4;
bit lost, duplicated;

inline apply(k) {
  if
  :: !HAS(posted, k) -> assert(balance < SIZE); balance++   /* in_range */
  :: else
  fi;
  ADD(posted, k); UP(acks, k)
}

inline note(k) {
  FORGET(ZERO(tries, k))
  ADD(acked, k)
}

#define CAN_TRY(k) (!HAS(acked, k) && COUNT(tries, k) < 2)

#define STEPS(k) \
  :: d_step { CAN_TRY(k) -> UP(tries, k); UP(posts, k) } \
  :: d_step { COUNT(posts, k) -> DOWN(posts, k); apply(k) } \
  :: d_step { COUNT(acks, k) -> DOWN(acks, k); note(k) } \
  :: d_step { !duplicated && COUNT(posts, k) -> duplicated = 1; apply(k) } \
  :: d_step { !duplicated && COUNT(acks, k) -> duplicated = 1; note(k) } \
  :: d_step { !lost && COUNT(posts, k) -> lost = 1; DOWN(posts, k) } \
  :: d_step { !lost && COUNT(acks, k) -> lost = 1; DOWN(acks, k) }

#define AND_SPENT(k) && !CAN_TRY(k)
#define FINAL (!posts && !acks EACH(SIZE, AND_SPENT))

#define PLUS_POSTED(k) + ((posted >> k) & 1)
#define posted_once (balance == 0 EACH(SIZE, PLUS_POSTED))
#define ack_is_true (!(acked & ~posted))
#define all_acked (acked == (1 << SIZE) - 1)

active proctype job() {
end:
  do
  :: d_step { !(posted_once && ack_is_true) -> assert(posted_once); assert(ack_is_true) }
  :: d_step { FINAL && !all_acked -> assert(all_acked) }
  EACH(SIZE, STEPS)
  od
}
