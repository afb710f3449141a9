// Package screenshots takes the pictures in docs/images from the real app,
// relay and agentcli. Run it with make screenshots.
package screenshots
