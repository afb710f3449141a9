package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func findSAM() error {
	if _, err := exec.LookPath("sam"); err != nil {
		return errors.New("the AWS SAM CLI is not on PATH; install it from " +
			"https://docs.aws.amazon.com/serverless-application-model/latest/developerguide/install-sam-cli.html")
	}
	return nil
}

func (a *account) samDeploy(ctx context.Context, parameters map[string]string) error {
	var overrides []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		overrides = append(overrides, name+`="`+parameters[name]+`"`)
	}
	return a.sam(ctx, "deploy", fmt.Sprintf("parameter_overrides = '%s'", strings.Join(overrides, " ")),
		"--template-file", a.template, "--resolve-s3", "--s3-prefix", a.stack, "--capabilities", "CAPABILITY_IAM",
		"--no-confirm-changeset", "--no-fail-on-empty-changeset")
}

// samDelete also removes the code that SAM uploaded for the stack.
func (a *account) samDelete(ctx context.Context) error {
	return a.sam(ctx, "delete", "", "--no-prompts")
}

// sam runs a command with a configuration file of its own. That keeps the push
// key out of the process list, and any samconfig.toml out of the deployment.
func (a *account) sam(ctx context.Context, command, settings string, args ...string) error {
	dir, err := os.MkdirTemp("", "deploy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "samconfig.toml")
	config := fmt.Appendf(nil, "version = 0.1\n[default.%s.parameters]\n%s\n", command, settings)
	if err := os.WriteFile(file, config, 0o600); err != nil {
		return err
	}
	common := []string{command, "--stack-name", a.stack, "--region", a.config.Region, "--config-file", file}
	cmd := exec.CommandContext(ctx, "sam", append(common, args...)...)
	cmd.Stdout, cmd.Stderr = a.stderr, a.stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("sam %s failed (%w); correct what it reported above, and run this again", command, err)
	}
	return nil
}
