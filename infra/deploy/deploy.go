package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/agentconstitution/agent-constitution/shared/function"
)

// plan is a deployment whose prerequisites hold.
type plan struct {
	before deployed
	// parameters are only those that change. SAM keeps a stack's others.
	parameters map[string]string
	apns       map[string]string
}

func (a *account) plan(ctx context.Context, args []string) (p plan, err error) {
	var parametersErr, apnsErr error
	p.parameters, parametersErr = ownersParameters(a.template, args)
	p.apns, apnsErr = a.apns.attributes()
	if err := errors.Join(findSAM(), parametersErr, apnsErr); err != nil {
		return p, err
	}
	p.before, err = a.describe(ctx)
	if p.before.live() && strings.HasSuffix(string(p.before.status), "_IN_PROGRESS") {
		err = fmt.Errorf("%s is busy (%s); try again when it has finished", a, p.before.status)
	}
	return p, err
}

func (a *account) check(ctx context.Context, args []string) error {
	_, err := a.plan(ctx, args)
	return err
}

func (a *account) deploy(ctx context.Context, args []string) error {
	p, err := a.plan(ctx, args)
	if err != nil {
		return err
	}
	return a.apply(ctx, p, !p.before.live())
}

func (a *account) rotateKey(ctx context.Context, args []string) error {
	p, err := a.plan(ctx, args)
	if err != nil {
		return err
	}
	if !p.before.live() {
		return fmt.Errorf("%s is not deployed; check STACK and AWS_REGION, or run make deploy", a)
	}
	return a.apply(ctx, p, true)
}

func (a *account) apply(ctx context.Context, p plan, newKey bool) error {
	a.notef("Deploying %s.", a)
	if err := a.prepare(ctx, p, newKey); err != nil {
		return err
	}
	if err := a.samDeploy(ctx, p.parameters); err != nil {
		return err
	}
	after, err := a.existing(ctx)
	if err != nil {
		return err
	}
	if err := a.protect(ctx, true); err != nil {
		return err
	}
	if p.before.keyHash() != after.keyHash() {
		a.keys.forget(p.before.keyHash())
	}
	if a.localStack != "" {
		address := a.localStack + "/_aws/execute-api/" + after.outputs["ApiId"] + "/prod"
		after.outputs["Url"], after.outputs["GatewayUrl"] = address, address
	}

	key, keyErr := a.keys.find(after.keyHash())
	if err := a.awaitHealth(ctx, after.outputs["GatewayUrl"], key); err != nil {
		return fmt.Errorf("the stack is deployed, but %w\nRead the log group %s, then run make deploy again",
			err, after.outputs["LogGroup"])
	}
	if err := a.saveBudget(ctx, after); err != nil {
		return fmt.Errorf("the stack is deployed, but %w", err)
	}
	if target := after.outputs["DomainTarget"]; target != "" && after.parameters["HostedZoneId"] == "" {
		a.notef("Point a CNAME for %s at %s.", after.parameters["DomainName"], target)
	}
	a.printf("\nApp and relay: %s/", after.outputs["Url"])
	if keyErr != nil {
		a.notef("The relay key is unchanged, but cannot be shown: %v.\nPaired agents do not need it. "+
			"For a new setup string, run make rotate-key.", keyErr)
		return nil
	}
	return a.showSetup(after.outputs["Url"] + "/#key=" + key)
}

// prepare makes what must exist before the stack does, and adds it to p's parameters.
func (a *account) prepare(ctx context.Context, p plan, newKey bool) (err error) {
	if p.before.status == types.StackStatusRollbackComplete {
		a.notef("Removing what is left of a first deployment that failed.")
		if err := a.samDelete(ctx); err != nil {
			return err
		}
	}
	if !p.before.live() {
		if p.parameters["VapidPrivateKey"], p.parameters["VapidPublicKey"], err = function.NewPushKeys(); err != nil {
			return err
		}
	}
	if p.apns != nil {
		if err := a.saveApplications(ctx, p.apns); err != nil {
			return err
		}
		p.parameters["Apns"] = a.apns.environment
	}
	if a.localStack != "" {
		p.parameters["Gateway"] = "localstack"
	}
	// Once the stack has forgotten its budget, nothing would say that there is one to delete.
	if amount, changes := p.parameters["MonthlyBudget"]; changes && !isBudget(amount) && p.before.hasBudget() {
		if err := a.deleteBudget(ctx); err != nil {
			return err
		}
	}
	p.parameters["LowConcurrency"] = strconv.FormatBool(a.lowConcurrency(ctx))
	if newKey {
		p.parameters["RelayKeyHash"], err = a.keys.create()
	}
	return err
}
