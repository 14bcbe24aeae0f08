-- Two-phase commit with a crash and a loss: ../commit.yaml. SIZE participants.
const
  SIZE: 4;

  -- All that concerns one participant is one number, which rumur sorts several times as fast as a record.
  -- Each line gives the mask of a field, and then its values other than 0.
  STATE: 3; PREPARED: 1; COMMITTED: 2; ABORTED: 3;   -- 0 is working
  VOTE: 12; YES: 4; NO: 8; READY: 12;                -- its one vote: in flight, or tallied
  INQUIRY: 48; INQUIRE: 16; ANSWER: 32; SPENT: 48;   -- its one inquiry: in flight, being answered, or over
  PREPARE: 64;                                       -- in flight
  DECISION: 128;                                     -- in flight

type
  Participant: scalarset(SIZE);
  Outcome: 0..3;

var
  -- 0 is undecided. It is written once, and a decision or an answer is sent after that, so its outcome is the log.
  log: Outcome;
  begun, down, crashed, lost: boolean;
  at: array [Participant] of 0..255;

procedure store(p: Participant; field, value: 0..255); begin
  at[p] := at[p] - (at[p] & field) + value;
end;

procedure forget_ready(); begin
  for p: Participant do
    if (at[p] & VOTE) = READY then store(p, VOTE, 0); end;
  end;
end;

-- Nothing reads begun or ready once the log is written, so they are cleared.
procedure write_log(outcome: Outcome); begin
  log := outcome;
  begun := false;
  forget_ready();
end;

procedure decide(choice: Outcome); begin
  write_log(choice);
  for p: Participant do store(p, DECISION, DECISION); end;
end;

-- agreement can only become false here, so it is checked here.
procedure finish(p: Participant; outcome: Outcome); begin
  if (at[p] & STATE) != outcome then
    store(p, STATE, outcome);
    assert forall q: Participant do (at[q] & STATE) != (outcome = COMMITTED ? ABORTED : COMMITTED) end "agreement";
  end;
end;

startstate begin
  log := 0; begun := false; down := false; crashed := false; lost := false;
  for p: Participant do at[p] := 0; end;
end;

rule "begin" log = 0 & !down & !begun ==> begin
  begun := true;
  for p: Participant do store(p, PREPARE, PREPARE); end;
end;

rule "decide to commit" log = 0 & !down & forall p: Participant do (at[p] & VOTE) = READY end ==> begin decide(COMMITTED); end;
rule "decide to abort" log = 0 & !down ==> begin decide(ABORTED); end;
rule "crash" !crashed ==> begin crashed := true; down := true; forget_ready(); end;
rule "restart" down ==> begin down := false; end;

ruleset p: Participant do
  rule "give_up" (at[p] & STATE) = 0 ==> begin finish(p, ABORTED); end;
  rule "inquire" (at[p] & (STATE + INQUIRY)) = PREPARED ==> begin store(p, INQUIRY, INQUIRE); end;

  rule "deliver prepare" (at[p] & PREPARE) != 0 ==> begin
    store(p, PREPARE, 0);
    if (at[p] & STATE) = 0 then store(p, STATE + VOTE, PREPARED + YES);
    elsif (at[p] & STATE) = ABORTED then store(p, VOTE, NO);
    end;
  end;

  -- A vote that reaches a coordinator that is down vanishes.
  rule "deliver vote" (at[p] & VOTE) = YES | (at[p] & VOTE) = NO ==> begin
    store(p, VOTE, log = 0 & !down & (at[p] & VOTE) = YES ? READY : 0);
  end;

  rule "deliver decision" (at[p] & DECISION) != 0 ==> begin store(p, DECISION, 0); finish(p, log); end;

  rule "deliver inquire" (at[p] & INQUIRY) = INQUIRE & !down ==> begin
    if log = 0 then write_log(ABORTED); end;
    store(p, INQUIRY, ANSWER);
  end;

  -- Only a prepared participant needs to remember that it has inquired.
  rule "deliver answer" (at[p] & INQUIRY) = ANSWER ==> begin
    finish(p, log);
    store(p, INQUIRY, (at[p] & STATE) = PREPARED ? SPENT : 0);
  end;

  rule "lose prepare" !lost & (at[p] & PREPARE) != 0 ==> begin lost := true; store(p, PREPARE, 0); end;
  rule "lose vote" !lost & ((at[p] & VOTE) = YES | (at[p] & VOTE) = NO) ==> begin lost := true; store(p, VOTE, 0); end;
  rule "lose decision" !lost & (at[p] & DECISION) != 0 ==> begin lost := true; store(p, DECISION, 0); end;
end;

-- Nothing but a crash can happen. A guard is tested once for each state, an invariant once for each step.
rule "final"
  log != 0 & !down & forall p: Participant do
    (at[p] & (PREPARE + DECISION + VOTE)) = 0 & (at[p] & STATE) != 0
    & ((at[p] & INQUIRY) = SPENT | (at[p] & INQUIRY) = 0 & (at[p] & STATE) != PREPARED)
  end
==> begin
  -- "Whenever P, eventually not P" fails just if a run ends with P.
  assert forall p: Participant do (at[p] & STATE) != PREPARED end "none_block";
  assert forall p: Participant do (at[p] & STATE) = log end "all_learn";
end;
