package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/sccheck/sccheck/internal/monitor"
	"github.com/sccheck/sccheck/internal/report"
)

func (v *monitorView) save(ctx context.Context, summary string) error {
	if !v.files.wanted() {
		return nil
	}
	page := report.Report{Title: "sccheck monitor", Summary: summary}
	s, pictures, alike := v.section(), 0, map[string]int{}
	s.Stats, s.Seconds, s.Warnings = v.totals(), time.Since(v.began).Seconds(), v.monitor.Warnings()
	for _, verdict := range worstFirst {
		sample := v.verdicts[verdict]
		for _, r := range sample.listed {
			result := v.result(r)
			if pictures < mostPictures && alike[r.Cause] < mostAlike && verdict != monitor.Unknown {
				pictures++
				alike[r.Cause]++
				result.Run = v.monitor.Draw(ctx, r)
			}
			if result.Run != nil {
				result.Detail = "" // it is the chart's caption
			}
			s.Results = append(s.Results, result)
		}
		if sample.count == 0 {
			continue
		}
		like := v.result(monitor.Result{Verdict: verdict})
		page.Counts = append(page.Counts, report.Count{Number: sample.count, Of: verdict.String(), Verdict: like.Verdict})
		if rest := sample.count - len(sample.listed); rest > 0 {
			like.Name = counted(rest, "more conversation")
			s.Results = append(s.Results, like)
		}
	}
	if unread := v.monitor.Totals.Unread; unread > 0 || v.cutShort != "" {
		detail := cmp.Or(v.cutShort, counted(unread, "record")+" could not be read.")
		s.Results = append(s.Results, report.Result{Name: "the log", Verdict: report.Unknown, Detail: detail})
	}
	if err := v.savePictures(&s); err != nil {
		return err
	}
	page.Sections = []report.Section{s}
	return v.files.saveReport(page)
}

func (v *monitorView) savePictures(s *report.Section) (err error) {
	if v.files.dir == nil {
		return nil
	}
	folder := v.files.dir.Folder(s.Job, s.Variant)
	for i, r := range s.Results {
		if r.Run == nil {
			continue
		}
		titled := r.Run.Chart
		titled.Title = r.Name + ": " + r.Wording
		if s.Results[i].Files, err = v.files.saveRun(folder.Stem(r.Name), titled, nil); err != nil {
			return err
		}
	}
	return nil
}
