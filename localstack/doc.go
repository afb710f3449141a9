// Package localstack holds what runs the product for tests, grouped by job: aws
// stands in for the cloud, hosts runs the real agent hosts, kit is what the tests
// share, suites are the tests, and cmd the programs. Nothing in it is released,
// or promised to stay as it is.
package localstack
