-- A ledger with retries, duplicates and loss: ../ledger.yaml. SIZE keys.
const
  SIZE: 5;

  -- All that concerns one key is one number, which rumur sorts several times as fast as a record.
  -- Each line gives the mask of a field, and for a counter its unit.
  TRIES: 3; TRY: 1;     -- up to 2
  POSTS: 12; POST: 4;   -- in flight, up to 2
  ACKS: 48; ACK: 16;    -- in flight, up to 3
  POSTED: 64;
  ACKED: 128;

type
  Key: scalarset(SIZE);   -- data: the job treats all keys alike

var
  balance: 0..SIZE;   -- its range checks in_range
  lost, duplicated: boolean;
  at: array [Key] of 0..254;

-- Each invariant is checked where it can become false.
procedure apply(k: Key);
var count: 0..SIZE;
begin
  if (at[k] & POSTED) = 0 then
    balance := balance + 1;
    at[k] := at[k] | POSTED;
    count := 0;
    for j: Key do
      if (at[j] & POSTED) != 0 then count := count + 1; end;
    end;
    assert balance = count "posted_once";
  end;
  at[k] := at[k] + ACK;
end;

-- Nothing reads the tries again, so they are cleared.
procedure note(k: Key); begin
  at[k] := (at[k] - (at[k] & TRIES)) | ACKED;
  assert (at[k] & POSTED) != 0 "ack_is_true";
end;

startstate begin
  balance := 0; lost := false; duplicated := false;
  for k: Key do at[k] := 0; end;
end;

ruleset k: Key do
  rule "try" (at[k] & (ACKED + TRIES)) < 2 ==> begin at[k] := at[k] + TRY + POST; end;
  rule "deliver post" (at[k] & POSTS) != 0 ==> begin at[k] := at[k] - POST; apply(k); end;
  rule "deliver ack" (at[k] & ACKS) != 0 ==> begin at[k] := at[k] - ACK; note(k); end;
  rule "duplicate post" !duplicated & (at[k] & POSTS) != 0 ==> begin duplicated := true; apply(k); end;
  rule "duplicate ack" !duplicated & (at[k] & ACKS) != 0 ==> begin duplicated := true; note(k); end;
  rule "lose post" !lost & (at[k] & POSTS) != 0 ==> begin lost := true; at[k] := at[k] - POST; end;
  rule "lose ack" !lost & (at[k] & ACKS) != 0 ==> begin lost := true; at[k] := at[k] - ACK; end;
end;

-- Nothing can happen. A guard is tested once for each state, an invariant once for each step.
rule "final" forall k: Key do (at[k] & (POSTS + ACKS)) = 0 & (at[k] & (ACKED + TRIES)) >= 2 end ==> begin
  assert forall k: Key do (at[k] & ACKED) != 0 end "all_acked";
end;
