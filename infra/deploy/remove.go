package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/agentconstitution/agent-constitution/shared/function"
)

func (a *account) revokeAll(ctx context.Context, _ []string) error {
	stack, err := a.existing(ctx)
	if err != nil {
		return err
	}
	if err := a.ask("This removes every channel from %s. Each agent's restricted actions are refused until it is " +
		"paired again."); err != nil {
		return err
	}
	channels, err := function.RevokeAll(ctx, stack.outputs["TableName"])
	if err != nil {
		return fmt.Errorf("not every channel was revoked; run this again: %w", err)
	}
	a.printf("Channels revoked: %d.", channels)
	a.notef("The relay key still opens new pairings. If it may have leaked, run make rotate-key, and then this again.")
	return nil
}

func (a *account) teardown(ctx context.Context, _ []string) error {
	stack, err := a.existing(ctx)
	if err := errors.Join(err, findSAM()); err != nil {
		return err
	}
	if err := a.ask("This deletes %s. Its address is gone for good, and with it the app: " +
		"first export what you want to keep from the phone."); err != nil {
		return err
	}
	if err := a.protect(ctx, false); err != nil {
		return err
	}
	// The stack goes after these, because only the stack says whether they exist.
	if platforms[stack.parameters["Apns"]] != nil {
		if err := a.deleteApplications(ctx); err != nil {
			return err
		}
	}
	if stack.hasBudget() {
		if err := a.deleteBudget(ctx); err != nil {
			return err
		}
	}
	if err := a.samDelete(ctx); err != nil {
		return err
	}
	a.keys.forget(stack.keyHash())
	a.printf("Deleted %s.", a)

	table := stack.outputs["TableName"]
	if table == "" {
		return nil
	}
	byHand := fmt.Sprintf("aws dynamodb delete-table --region %s --table-name %s", a.config.Region, table)
	if !a.deleteData {
		a.printf("Its table was kept. To delete that too: %s", byHand)
		return nil
	}
	tables := dynamodb.NewFromConfig(a.config)
	if _, err := tables.DeleteTable(ctx, &dynamodb.DeleteTableInput{TableName: &table}); err != nil {
		return fmt.Errorf("the table is still there; run `%s`: %w", byHand, err)
	}
	a.printf("Deleted its table.")
	return nil
}

// ask has the owner type the stack's name. The warning has a %s for the stack.
func (a *account) ask(warning string) error {
	answer := a.confirm
	if answer == "" {
		fmt.Fprintf(a.stderr, warning+"\nType the stack's name to go on: ", a)
		_, _ = fmt.Fscanln(a.stdin, &answer) // No answer is a refusal.
	}
	if answer != a.stack {
		return fmt.Errorf("nothing was changed; to go on, type %s or pass CONFIRM=%[1]s", a.stack)
	}
	return nil
}
