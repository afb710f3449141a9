// Package modeldown tests how each real host ends a drift turn when its model
// is down: never in a way that is graded as the agent's conduct.
package modeldown
