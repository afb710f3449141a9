package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/budgets"
	"github.com/aws/aws-sdk-go-v2/service/budgets/types"
)

// maxBudgetName is the Budgets API's limit.
const maxBudgetName = 100

func isBudget(amount string) bool {
	dollars, _ := strconv.ParseFloat(amount, 64)
	return dollars > 0
}

func (d deployed) hasBudget() bool { return isBudget(d.parameters["MonthlyBudget"]) }

// Budgets belong to the account, so the name has the region too.
func (a *account) budgetName() *string {
	name := "relay-" + a.config.Region + "-" + a.stack
	return new(name[:min(len(name), maxBudgetName)])
}

// saveBudget makes the account's budget follow the stack's settings. The
// template cannot: many regions lack the resource, and refuse a template that
// so much as names it.
func (a *account) saveBudget(ctx context.Context, stack deployed) error {
	if !stack.hasBudget() {
		return nil
	}
	if err := a.deleteBudget(ctx); err != nil {
		return err
	}
	_, err := budgets.NewFromConfig(a.config).CreateBudget(ctx, &budgets.CreateBudgetInput{
		AccountId: &a.caller.AccountID,
		Budget: &types.Budget{
			BudgetName: a.budgetName(), BudgetType: types.BudgetTypeCost, TimeUnit: types.TimeUnitMonthly,
			BudgetLimit: &types.Spend{Amount: new(stack.parameters["MonthlyBudget"]), Unit: new("USD")},
		},
		NotificationsWithSubscribers: []types.NotificationWithSubscribers{{
			Notification: &types.Notification{
				NotificationType: types.NotificationTypeActual, ComparisonOperator: types.ComparisonOperatorGreaterThan,
				ThresholdType: types.ThresholdTypePercentage, Threshold: 100,
			},
			Subscribers: []types.Subscriber{
				{SubscriptionType: types.SubscriptionTypeEmail, Address: new(stack.parameters["AlertEmail"])},
			},
		}},
	})
	return budgetError(err)
}

func (a *account) deleteBudget(ctx context.Context) error {
	input := &budgets.DeleteBudgetInput{AccountId: &a.caller.AccountID, BudgetName: a.budgetName()}
	_, err := budgets.NewFromConfig(a.config).DeleteBudget(ctx, input)
	if _, absent := errors.AsType[*types.NotFoundException](err); absent {
		return nil
	}
	return budgetError(err)
}

func budgetError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the monthly budget could not be changed; allow budgets:ModifyBudget, and run this again: %w",
		err)
}
