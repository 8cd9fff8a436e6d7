package api

import (
	"context"
	"time"

	"github.com/turnlog/turnlog/adapters/client"
	"github.com/turnlog/turnlog/domain/workflow"
	"github.com/turnlog/turnlog/domain/workflowrun"
)

func (r router) routeWorkflows() {
	route(r, post("/workflows/simulate", "simulateWorkflow", "Walk a draft with no effects"), simulate)
}

func simulate(_ context.Context, in *struct{ Body client.SimulateWorkflow }) (*reply[client.Simulation], error) {
	mocks := each(in.Body.Mocks, func(m client.WorkflowMock) workflow.Mock { return workflow.Mock(m) })
	instance, err := workflowrun.Simulate(in.Body.Workflow, in.Body.Inputs, mocks, time.Now().UTC())
	return answer(client.Simulation{Status: string(instance.Status), WorkflowPath: viewPath(instance)}, err)
}
