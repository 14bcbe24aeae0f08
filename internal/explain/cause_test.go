package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sccheck/sccheck/internal/explain"
)

type knownRun struct {
	name, job, property, script string
	marked                      []int
	cause                       string
}

func checkCauses(t *testing.T, runs []knownRun) {
	for _, run := range runs {
		t.Run(run.name, func(t *testing.T) {
			end := play(t, run.job, run.script)
			account := explain.Property(end.Job().Property(run.property), end)
			want := strings.Split(strings.TrimSpace(strings.ReplaceAll(run.cause, "\t", "")), "\n")
			if diff := cmp.Diff(want, strings.Split(strings.ReplaceAll(account.Cause, "`", "'"), "\n")); diff != "" {
				t.Errorf("cause (-want +got):\n%s", diff)
			}
			if !slices.Equal(account.Marked, run.marked) {
				t.Errorf("marked steps %v, want %v", account.Marked, run.marked)
			}
		})
	}
}

func TestCausesOfBuiltInProperties(t *testing.T) {
	checkCauses(t, []knownRun{
		{"too late", "contract-net", "same_commitments",
			"say call, deliver call, tick, tick, say join, tick, deliver join", []int{7}, `
			bidder1 accepted call at tick 2 (join, step 5), but manager ignored the acceptance in step 7: it arrived too late, at tick 3, after the window [0,2].
			bidder1 holds bid, manager does not.`},
		{"skewed clock", "deal\nclocks.bob=1\nmoves.request.say=propose adopt task within 1..2", "same_commitments",
			"say request, say agree", []int{2}, `
			bob accepted request (agree, step 2), but alice ignored the acceptance: it arrived too early, at 0 by alice's clock, before the window [1,2]; that clock is 1 tick behind bob's.
			bob holds task, alice does not.`},
		{"lost", "deal\nnetwork={order: fifo, lose: 1}", "same_commitments",
			"say request, deliver request, say agree, lose agree", []int{4}, `
			bob accepted request (agree, step 3), but the acceptance was lost in step 4.
			bob holds task, alice does not.`},
		{"repeated acceptance", "deal\nnetwork={order: fifo, duplicate: 1}", "same_commitments",
			"say request, say request, deliver request, deliver request, say agree, duplicate agree, deliver agree", []int{6}, `
			bob's agree (step 5) was duplicated, and reached alice twice (steps 6 and 7).
			bob accepted the request of step 1 (agree, step 5), but the acceptance arrived twice (steps 6 and 7), and alice acted on it twice.
			alice holds task twice, bob only once.`},
		{"overtaken", "deal\nnetwork.order=unordered\nreplies.match=oldest", "shared_state",
			"say request, say request, deliver request', deliver request, say agree, deliver agree", []int{3, 4}, `
			alice's request (step 2) overtook its request (step 1) on the way to bob, and arrived first (step 3).
			bob meant agree (step 5) to answer request (step 2), but alice matched it to request (step 1) in step 6: each takes the oldest, but the later proposal overtook the earlier on the way (step 3).
			alice and bob both hold task, but they trace it to different utterances: alice to request (step 1), bob to request (step 2).`},
		{"overtaken, and not yet there", "deal\nnetwork.order=unordered\nreplies.match=oldest", "shared_state",
			"say request, say request, deliver request', say agree, deliver agree, deliver request", []int{3, 6}, `
			alice's request (step 2) overtook its request (step 1) on the way to bob, and arrived first (step 3).
			bob meant agree (step 4) to answer request (step 2), but alice matched it to request (step 1) in step 5: request (step 2) had overtaken request (step 1), which had not yet reached bob.
			alice and bob both hold task, but they trace it to different utterances: alice to request (step 1), bob to request (step 2).`},
		{"crossed", "deal\nnetwork.order=fifo\nreplies.admit=literal\nmoves.retract={by: alice, say: reject adopt task}", "same_commitments",
			"say request, deliver, say agree, say retract, deliver agree, deliver retract", []int{3, 4}, `
			alice's retract (step 4) crossed bob's agree (step 3): each was sent before the other had arrived.
			bob accepted request (agree, step 3), but alice ignored the acceptance in step 5: alice already had request (step 1) as answered by retract (step 4), which had crossed it on the way.
			bob holds task, alice does not.`},
		{"refusal overtakes acceptance", "deal\nnetwork={order: unordered, duplicate: 1}", "same_commitments",
			"say request, duplicate request, deliver request, say agree, say refuse, deliver refuse, deliver agree", []int{2, 6, 7}, `
			alice's request (step 1) was duplicated, and reached bob twice (steps 2 and 3); the fault also needs refuse overtaking agree (steps 6 and 7).
			bob took the repeat of request (step 1) for a new proposal.
			bob accepted request (agree, step 4), but alice ignored the acceptance in step 7: alice already had request (step 1) as answered by refuse (step 5), which had overtaken it.
			bob holds task, alice does not.`},
		{"matched to another proposal", "ambiguity", "same_commitments",
			"say urgent, say relaxed, say agree', tick, say agree", []int{3}, `
			bob meant agree (step 3) to answer urgent (step 1), but alice matched it to relaxed (step 2): both were open, and the reply does not say which it answers.
			bob accepted relaxed at tick 1 (agree, step 5), but alice ignored the acceptance: alice already had relaxed (step 2) as answered by agree (step 3).
			bob holds task twice, alice only once.`},
		{"different rules", "ambiguity\nreplies.match={alice: oldest, bob: newest}", "shared_state",
			"say urgent, say relaxed, say agree", []int{3}, `
			bob meant agree (step 3) to answer relaxed (step 2), but alice matched it to urgent (step 1): both were open, and bob takes the newest but alice the oldest.
			alice and bob both hold task, but they trace it to different utterances: alice to urgent (step 1), bob to relaxed (step 2).`},
		{"another copy", "which-copy", "shared_state",
			"say request, say agree, say request, say agree, say release, say thank'", []int{6}, `
			bob accepted release (thank, step 6) and cancelled the copy agreed in steps 1 and 2, but alice cancelled the copy agreed in steps 3 and 4: the copies are identical, and the reply does not say which it ends.
			alice and bob both hold task, but one discharge has cancelled a different copy in each record.`},
		{"discharge during the dialogue", "dialogue-race", "same_commitments",
			"say request, say request, say agree, say withdraw, ask, say let_go, tell", []int{6}, `
			This happens with no mishap at all: alice accepted withdraw (let_go, step 6) with no copy of task to cancel, while bob cancelled its own: alice was still holding agree (step 3) to ask what it answered, and adopted task only in step 7.
			alice holds task, bob does not.`},
		{"lost ask", "deal\nnetwork={order: fifo, lose: 1}\nreplies.match=dialogue", "same_commitments",
			"say request, say request, deliver, deliver, say agree, deliver, ask, lose", []int{8}, `
			bob accepted the request of step 1 (agree, step 5), but alice could not tell what was meant, and held the reply in step 6 to ask; the ask was lost in step 8, so the reply is held for ever.
			bob holds task, alice does not.`},
		{"own proposal", "self-acceptance", "consent", "say request, say take_offer", []int{2}, `
			This happens with no mishap at all: bob took take_offer (step 2) to accept request (step 1), but that was bob's own proposal: under 'admit: literal' a reply may answer either party's.
			bob has adopted pay without alice's consent.`},
		{"repeated proposal", "duplicate-delivery", "consent",
			"say order, duplicate, deliver, say confirm, say confirm", []int{2}, `
			customer's order (step 1) was duplicated, and reached shop twice (steps 2 and 3).
			shop took the repeat of order (step 1) for a new proposal.
			shop has adopted parcel twice (steps 4 and 5) on the strength of one proposal.`},
		{"unsound", "sound-reply-too-strict", "sound_replies", "say urgent, say relaxed, say agree, tick, say agree", []int{5}, `
			This happens with no mishap at all: bob's record shows that the earlier agree (step 3) could have answered relaxed (step 2), the only proposal whose window it fits.
			In fact bob had matched agree (step 3) to urgent (step 1), but soundness counts only what a reply could have answered.
			bob took agree (step 5) to answer relaxed (step 2), although that reply is not sound.`},
		{"no fault", "deal", "consent", "say request", nil, "This run does not violate consent."},
	})
}

func TestCausesOfOwnProperties(t *testing.T) {
	checkCauses(t, []knownRun{
		{"always, by a record that is out of date", "contract-net", "one_contractor",
			`say call bidder1, deliver, say join, deliver, do submit, say award, deliver, tick, say call bidder2, deliver,
			tick, say sign, tick, say join, deliver join, do submit, say award bidder2, deliver award, say sign`, []int{13}, `
			bidder1's sign (step 12) was late: it was still on its way to manager when the window of award (step 6) ended (step 13).
			So manager said award to bidder2 (step 17), because it did not hold work with bidder1; then bidder2 adopted work (step 19).
			'count(b.accepted(work) for b in bidder) <= 1' is false (its left side is 2): bidder1 holds work (step 12); bidder2 holds work (step 19).`},
		{"always, for one agent", "deal\nroles.bob=2\nproperties.p.always=all(b.accepted(task) < 1 for b in bob)", "p",
			"say request bob2, say agree", []int{2}, `
			This happens with no mishap at all: bob2 said agree (step 2), and no guard holds that move back.
			'all(b.accepted(task) < 1 for b in bob)' is false for b = bob2: bob2 holds task (step 2).`},
		{"always, by a discharge that found no copy", "deal\nnetwork.order=unordered\nmoves.release={by: bob, say: propose discharge task within 1}\n" +
			"moves.thank.by=alice\nproperties.p.never=bob.cancelled(task) and alice.accepted(task)", "p",
			"say request, deliver, say agree, say release, deliver release, say thank, deliver thank, deliver agree", []int{5, 8}, `
			bob's release (step 4) overtook its agree (step 3) on the way to alice, and arrived first (step 5).
			alice accepted release (thank, step 6) with no copy of task to cancel, while bob cancelled its own in step 7: release (step 4) had overtaken agree (step 3), which had not yet reached alice.
			'bob.cancelled(task) and alice.accepted(task)' is true: bob has cancelled task (step 7); alice holds task (step 8).`},
		{"never, among many idle agents", "deal\nroles.bob=9\nmoves.request.when=not any(sent(request, b) for b in bob)\n" +
			"properties.p.never=any(alice.sent(request, b) for b in bob)", "p", "say request bob2", []int{1}, `
			This happens with no mishap at all: alice said request to bob2 (step 1), for its guard asks only for 'not any(sent(request, b) for b in bob)', and it had not said request to bob1, bob2, bob3 or 6 more.
			'any(alice.sent(request, b) for b in bob)' is true for b = bob2: alice has said request to bob2 (step 1).`},
		{"finally, by a record that is out of date", "deal\nnetwork.order=fifo\nreplies.timed=sent\nmoves.request.times=1\n" +
			"moves.give_up={by: alice, to: bob, when: expired(request)}\nproperties.p.finally=bob.received(give_up) implies bob.sent(refuse)", "p",
			"say request, deliver, say agree, tick, tick, say give_up, deliver agree, deliver, do finish", []int{6}, `
			alice timed out at tick 2 and said give_up (step 6), while bob's agree (step 3) was still on its way to it.
			'bob.received(give_up) implies bob.sent(refuse)' is false at the end: bob has received give_up (step 8) and has not said refuse.`},
		{"always, from the start", "deal\nproperties.p.always=bob.accepted(task)", "p", "", nil, `
			This happens with no mishap at all.
			'bob.accepted(task)' is false from the start: bob does not hold task.`},
		{"never, by a weak guard", "task-cancel", "first_outcome_stands",
			"say submit, say start, say cancel, say see_running, do complete, say mark_cancelled", []int{6}, `
			This happens with no mishap at all: server said mark_cancelled (step 6), for its guard asks only for 'sent(see_running)', and it had said see_running (step 4); but since then server did complete (step 5).
			'server.performed(task) and server.cancelled(task)' is true: task has been performed (complete, step 5); server has cancelled task (step 6).`},
		{"never, by news that is about to be sent", "deal\nnetwork.order=fifo\nmoves.done={by: bob, to: alice, when: performed(task)}\n" +
			"moves.release.when=not received(done)\nproperties.p.never=alice.sent(release) and bob.performed(task)", "p",
			"say request, deliver, say agree, deliver, do finish, say release", []int{5, 6}, `
			alice said release (step 6) without knowing that bob did finish (step 5), for bob had yet to say done.
			'alice.sent(release) and bob.performed(task)' is true: alice has said release (step 6); task has been performed (finish, step 5).`},
		{"possible", "life-cycle", "can_fulfil", "say request, say agree, do perform", []int{3}, `
			'alice.fulfilled(task)' is true: alice holds task as fulfilled (step 3).`},
		{"finally, put off", "deal\nmoves.request.times=1\nproperties.p.finally=alice.agreed(request)", "p",
			"say request, tick, tick", []int{3}, `
			bob was late: it could say agree, but put that off until the window of request (step 1) ended (step 3), as a move may unless it is timely.
			'alice.agreed(request)' is false at the end: alice has no agreement to request.`},
		{"finally, by a guard", "call-cancel", "nobody_left_on_the_line",
			"say invite, deliver, say ok, say cancel, deliver ok, deliver cancel", []int{3, 4}, `
			caller's cancel (step 4) crossed callee's ok (step 3): each was sent before the other had arrived.
			Not having received ok, caller still had invite open (step 1).
			caller cannot say ack: its guard 'received(ok) and not sent(cancel)' is false, as it has said cancel (step 4); callee's bye_ok waits for caller's bye, which waits for caller's ack.
			'not callee.accepted(call)' is false at the end: callee holds call (step 3).`},
		{"finally, in a circle", "deal\nmoves.request.when=received(agree)\nproperties.p.finally=bob.accepted(task)", "p", "", nil, `
			This happens with no mishap at all: alice cannot say request: its guard 'received(agree)' is false, as it has not received agree; bob's agree waits for alice's request.
			'bob.accepted(task)' is false from the start: bob does not hold task.`},
		{"finally, lost", "deal\nmoves.request.times=1\nnetwork={order: fifo, lose: 1}\nproperties.p.finally=bob.accepted(task)", "p",
			"say request, lose, tick, tick", []int{2}, `
			alice's request (step 1) to bob was lost in step 2.
			So bob never said agree.
			alice cannot say request again: it may do so only once.
			'bob.accepted(task)' is false at the end: bob does not hold task.`},
		{"whenever, optional", "deal\nmoves.request.times=1\nproperties.p={whenever: bob.active(task), eventually: bob.cancelled(task)}", "p",
			"say request, say agree, do finish", []int{2}, `
			alice chose not to say release, although it could after step 2: that move is optional, and would have helped.
			So bob never said thank.
			'bob.active(task)' is true after step 2, but 'bob.cancelled(task)' is false from then on: bob has not cancelled task.`},
		{"whenever, answered too late", "deal\nmoves.request.times=1\nmoves.thank.when=active(task)\nnetwork.order=fifo\n" +
			"properties.p={whenever: alice.sent(release), eventually: alice.cancelled(task)}", "p",
			"say request, deliver, say agree, deliver, say release, deliver, say thank, tick, tick, deliver", []int{10}, `
			bob accepted release at tick 0 (thank, step 7), but alice ignored the acceptance in step 10: it arrived too late, at tick 2, after the window [0,1].
			'alice.sent(release)' is true after step 5, but 'alice.cancelled(task)' is false from then on: alice has not cancelled task.`},
		{"whenever, for each agent", "silent-negotiator", "nobody_waits_for_ever",
			"say consult, say consult, deliver, deliver, say agree robot1, deliver, say sign_off robot2, deliver, tick, tick, tick", []int{7}, `
			This happens with no mishap at all: robot2 cannot say agree: the window [0,2] of consult (step 2) has ended with no answer, for its guard 'not sent(sign_off)' was false, as it had said sign_off (step 7); scheduler's verdict to robot1 waits for robot2's agree.
			For r = robot1, 'r.sent(agree)' is true after step 5, but 'r.received(verdict)' is false from then on: robot1 has not received verdict.`},
	})
}
