package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
)

// roomyConcurrency is the least at which waiting pulls may hold their Lambdas:
// a burst of twenty checks then leaves most of them free.
const roomyConcurrency = 50

// account is one region of an AWS account, and the stack that the options name in it.
type account struct {
	options
	config aws.Config
	caller arn.ARN
	stacks *cloudformation.Client
	sns    *sns.Client
}

func connect(ctx context.Context, opts options) (*account, error) {
	if valid, _ := regexp.MatchString(`^[A-Za-z][A-Za-z0-9-]{0,127}$`, opts.stack); !valid {
		return nil, fmt.Errorf("%q cannot name a stack; start STACK with a letter, and use only letters, "+
			"digits and dashes", opts.stack)
	}
	cfg, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the AWS settings: %w", err)
	}
	if cfg.Region == "" {
		return nil, errors.New("no AWS region is chosen; set AWS_REGION, as in AWS_REGION=us-east-1")
	}
	identity, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot sign in to AWS; run `aws configure` or `aws sso login`, "+
			"and check AWS_PROFILE: %w", err)
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	return &account{
		options: opts, config: cfg, caller: caller, stacks: cloudformation.NewFromConfig(cfg),
		sns: sns.NewFromConfig(cfg),
	}, err
}

func (a *account) String() string {
	return fmt.Sprintf("the stack %s in account %s, %s", a.stack, a.caller.AccountID, a.config.Region)
}

// deployed is what CloudFormation knows of the stack. It is zero if there is none.
type deployed struct {
	status              types.StackStatus
	parameters, outputs map[string]string
}

// live is false too for what is left of a first deployment that failed.
func (d deployed) live() bool {
	return d.status != "" && d.status != types.StackStatusRollbackComplete &&
		d.status != types.StackStatusReviewInProgress
}

func (d deployed) keyHash() string { return d.parameters["RelayKeyHash"] }

func (a *account) describe(ctx context.Context) (deployed, error) {
	out, err := a.stacks.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &a.stack})
	// CloudFormation has no error code of its own for a missing stack.
	refusal, ok := errors.AsType[smithy.APIError](err)
	if ok && strings.Contains(refusal.ErrorMessage(), "does not exist") {
		return deployed{}, nil
	}
	if err != nil {
		return deployed{}, fmt.Errorf("look for %s: %w", a, err)
	}
	stack := out.Stacks[0]
	d := deployed{status: stack.StackStatus, parameters: map[string]string{}, outputs: map[string]string{}}
	for _, parameter := range stack.Parameters {
		d.parameters[aws.ToString(parameter.ParameterKey)] = aws.ToString(parameter.ParameterValue)
	}
	for _, output := range stack.Outputs {
		d.outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
	}
	if d.keyHash() == "" && d.status != types.StackStatusReviewInProgress {
		return deployed{}, fmt.Errorf("%s is not a relay, and was left alone; choose another name with STACK=", a)
	}
	return d, nil
}

// existing is describe for the commands that need a stack to be there.
func (a *account) existing(ctx context.Context) (deployed, error) {
	d, err := a.describe(ctx)
	if err == nil && d.status == "" {
		err = fmt.Errorf("%s does not exist; check STACK, AWS_REGION and AWS_PROFILE", a)
	}
	return d, err
}

func (a *account) protect(ctx context.Context, on bool) error {
	if a.localStack != "" {
		return nil
	}
	_, err := a.stacks.UpdateTerminationProtection(ctx,
		&cloudformation.UpdateTerminationProtectionInput{StackName: &a.stack, EnableTerminationProtection: &on})
	if err != nil {
		return fmt.Errorf("change the termination protection of %s: %w", a, err)
	}
	return nil
}

// lowConcurrency says yes when it cannot tell, since short waits work anywhere.
func (a *account) lowConcurrency(ctx context.Context) bool {
	const remedy = "so a pull will wait 1 s at most, and a decision can take a second longer to arrive"
	settings, err := lambda.NewFromConfig(a.config).GetAccountSettings(ctx, nil)
	if err != nil || settings.AccountLimit == nil {
		a.notef("The account's Lambda concurrency cannot be read, %s. Allow lambda:GetAccountSettings, "+
			"and deploy again.", remedy)
		return true
	}
	free := aws.ToInt32(settings.AccountLimit.UnreservedConcurrentExecutions)
	if free < roomyConcurrency {
		a.notef("This account runs only %d Lambdas at once, %s.\nRaise \"Concurrent executions\" in Service Quotas "+
			"to %d or more, and deploy again.", free, remedy, roomyConcurrency)
	}
	return free < roomyConcurrency
}
