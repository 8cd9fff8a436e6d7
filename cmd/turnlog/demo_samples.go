package main

import (
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/adapters/demo"
)

// demoComposition has the agent draft a workflow in the workbench.
func demoComposition(ctx context.Context, api *client.Client) (client.Composition, error) {
	drafts, err := api.CreateComposition(ctx, client.CreateComposition{Name: demo.CompositionName, Goal: demo.CompositionGoal, Engine: demo.AgentName})
	if err == nil {
		_, err = api.AddItem(ctx, drafts.ID, client.AddItem{Type: "workflow"})
	}
	if err != nil {
		return drafts, err
	}
	return api.SendCompositionMessage(ctx, drafts.ID, client.CompositionMessage{Message: demo.FirstMessage})
}

// demoSkill makes a skill and tests both its versions. That of an earlier demo stays as it is.
func (a *app) demoSkill(ctx context.Context) (client.Skill, error) {
	sample, err := fetch(ctx, a, (*client.Client).SkillNamed, demo.SkillName)
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != http.StatusNotFound {
		return sample, err
	}
	imported, err := fetch(ctx, a, (*client.Client).ImportSkill, demo.FirstVersion)
	for _, input := range demo.Inputs {
		if err == nil {
			_, err = a.api.AddSkillInput(ctx, imported.ID, input)
		}
	}
	if err == nil {
		sample, err = a.api.SaveSkill(ctx, imported.ID, demo.Improvement)
	}
	if err == nil {
		options := client.TestOptions{Agent: demo.AgentName, Env: os.Environ()}
		_, err = a.api.StartTestRuns(ctx, sample.ID, client.StartTestRuns{Versions: []int{1, 2}, TestOptions: options})
	}
	return sample, err
}
