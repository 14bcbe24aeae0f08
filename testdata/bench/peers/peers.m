-- Peers schedule meetings: ../peers.yaml. SIZE persons and SLOTS slots.
const
  SIZE: 4;
  SLOTS: 5;

type
  Person: scalarset(SIZE);
  Slot: scalarset(SLOTS);   -- data: the job treats all slots alike

-- A person hosts once, so at most one message of that exchange is in flight. It is kept with the host:
-- its kind, and the guest at its other end. Its slot is the one that the host has offered.
-- Undefined stands for none, and for a guest that nothing reads again.
var
  at: array [Person] of record
    phase: enum { idle, invite, yes, no, done };   -- hosted is phase != idle
    offered: Slot;
    guest: Person;
    partner: array [Slot] of Person;
  end;

function free(p: Person; t: Slot): boolean; begin
  return isundefined(at[p].partner[t]) & (isundefined(at[p].offered) | at[p].offered != t);
end;

-- no_clash can only become false here, so it is checked here.
procedure meet(p: Person; t: Slot; other: Person); begin
  at[p].partner[t] := other;
  assert forall q: Person do q = p | isundefined(at[q].partner[t]) | at[q].partner[t] != other end "no_clash";
end;

startstate begin
  undefine at;
  for p: Person do at[p].phase := idle; end;
end;

ruleset p: Person do alias it: at[p] do
  ruleset q: Person; t: Slot do
    rule "invite" it.phase = idle & p != q & free(p, t) ==> begin
      it.phase := invite; it.offered := t; it.guest := q;
    end;
  end;

  rule "deliver" it.phase != idle & it.phase != done ==> begin
    if it.phase != invite then   -- book, or give_up
      if it.phase = yes then meet(p, it.offered, it.guest); end;
      it.phase := done;
      undefine it.offered;
      undefine it.guest;
    elsif free(it.guest, it.offered) then   -- agree
      meet(it.guest, it.offered, p);
      it.phase := yes;
    else   -- decline
      it.phase := no;
    end;
  end;
end; end;

-- Nothing can happen. A guard is tested once for each state, an invariant once for each step.
rule "final"
  forall p: Person do at[p].phase = done | at[p].phase = idle & (SIZE = 1 | forall t: Slot do !free(p, t) end) end
==> begin
  for p: Person do
    -- "Whenever P, eventually not P" fails just if a run ends with P.
    assert isundefined(at[p].offered) "answered";
    for t: Slot do
      if !isundefined(at[p].partner[t]) then
        alias back: at[at[p].partner[t]].partner[t] do
          assert !isundefined(back) & back = p "mutual";
        end;
      end;
    end;
  end;
end;
