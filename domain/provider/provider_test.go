package provider

import (
	"testing"
	"time"

	"github.com/turnlog/turnlog/domain"
	"github.com/turnlog/turnlog/domain/domaintest"
)

func TestLimit(t *testing.T) {
	now := time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)
	earlier := Limited{now.Add(-time.Hour)}
	given := func(past ...domain.Event) domaintest.Story[State] { return domaintest.Given(t, Evolve, past...) }

	given().When(Limit{now, now.Add(time.Hour)}).Then(Limited{now.Add(time.Hour)})
	given().When(Limit{Now: now}).Then(Limited{now.Add(30 * time.Second)}).When(Limit{Now: now}).Then()
	given().When(Limit{Now: now, ResetAt: time.Unix(now.UnixMilli(), 0)}).Then(Limited{now.Add(30 * time.Second)})
	given(earlier, earlier).When(Limit{Now: now, ResetAt: earlier.Until}).Then(Limited{now.Add(2 * time.Minute)})
	given(earlier, earlier).When(Recover{}).Then(Recovered{}).When(Limit{Now: now}).Then(Limited{now.Add(30 * time.Second)})

	often := given()
	for range 80 {
		often = often.And(earlier)
	}
	often.When(Limit{Now: now}).Then(Limited{now.Add(30 * time.Minute)})
}
