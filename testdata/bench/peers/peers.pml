/* Peers schedule meetings: ../peers.yaml. SIZE persons and SLOTS slots, each up to 7. */
#ifndef SIZE
#define SIZE 4
#endif
#ifndef SLOTS
#define SLOTS 5
#endif
#include "each.h"

#define INVITE 1
#define YES 2
#define NO 3

/* A person hosts once, so at most one message of that exchange is in flight. It is kept with the
   host: its kind, and the guest at its other end. Its slot is the one that the host has offered. */
typedef Person {
  unsigned partners : 21;   /* three bits for each slot: 0 for none, or the person plus 1 */
  unsigned offered : 3;     /* 0, or the slot plus 1 */
  unsigned guest : 3;
  unsigned message : 2;
  unsigned hosted : 1
}
Person person[SIZE];

hidden byte h, g, s, q;

#define PARTNER(p, t) ((person[p].partners >> (3 * t)) & 7)
#define FREE(p, t) (person[p].offered != t + 1 && !PARTNER(p, t))

/* no_clash can only become false here, so it is checked here. */
#define PLUS_MEETS(p) + (PARTNER(p, s) == q)
inline meet(p, other) {
  q = other + 1;
  person[p].partners = (person[p].partners & ~(7 << (3 * s))) | (q << (3 * s));
  assert(0 EACH(SIZE, PLUS_MEETS) <= 1)
}

inline close(p) {
  FORGET(person[p].guest = 0)
  person[p].offered = 0; person[p].message = 0
}

inline deliver(p) {
  g = person[p].guest; s = person[p].offered - 1;
  if
  :: person[p].message == INVITE ->
     if
     :: FREE(g, s) -> meet(g, p); person[p].message = YES   /* agree */
     :: else -> person[p].message = NO                      /* decline */
     fi
  :: person[p].message == YES -> meet(p, g); close(p)       /* book */
  :: else -> close(p)                                       /* give_up */
  fi
}

#define OFFER(t) \
  :: d_step { p != other && FREE(p, t) -> \
       person[p].offered = t + 1; person[p].hosted = 1; person[p].guest = other; person[p].message = INVITE }
inline offer(p, other) { if EACH(SLOTS, OFFER) fi }

#define GUEST(other) :: offer(p, other)
inline invite(p) { if EACH(SIZE, GUEST) fi }

/* One who has not hosted has offered nothing, so any slot without a partner is free. */
#define LOW_BITS (((1 << (3 * SLOTS)) - 1) / 7)
#define FULL(p) (((person[p].partners | person[p].partners >> 1 | person[p].partners >> 2) & LOW_BITS) == LOW_BITS)
#define CAN_INVITE(p) (!person[p].hosted && SIZE > 1 && !FULL(p))

/* The atomic tests once what all of a person's invitations need; it stores no state of its own. */
#define STEPS(p) \
  :: atomic { CAN_INVITE(p) -> invite(p) } \
  :: d_step { person[p].message -> deliver(p) }

#define AND_IDLE(p) && !person[p].message && !CAN_INVITE(p)
#define FINAL (true EACH(SIZE, AND_IDLE))

inline check_final() {
  for (h : 0 .. SIZE - 1) {
    assert(!person[h].offered);   /* answered: "whenever P, eventually not P" fails just if a run ends with P */
    for (s : 0 .. SLOTS - 1) {
      q = PARTNER(h, s);
      assert(!q || PARTNER(q - 1, s) == h + 1)   /* mutual */
    }
  }
  skip
}

active proctype job() {
end:
  do
  :: d_step { FINAL -> check_final() }
  EACH(SIZE, STEPS)
  od
}
