package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func healthCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Keep the owner's Apple Health data in the workspace, under personal/",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(healthSyncCommand(e), healthLatestCommand(e), healthHistoryCommand(e),
		healthImportCommand(e), healthWatchCommand(e), healthUnitsCommand(e), healthForgetCommand(e))
	return cmd
}

// withHealth hands a command the workspace's health data.
func (e *env) withHealth(run func(*cobra.Command, *health.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		workspace, err := e.workspace()
		if err != nil {
			return err
		}
		return run(cmd, &health.Store{Workspace: workspace, Now: e.now}, args)
	}
}

func healthSyncCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "sync",
		Short: "Collect new data from the phone and the watched folder, and rewrite the dashboard",
		Args:  cobra.NoArgs,
		RunE: e.withHealth(func(cmd *cobra.Command, store *health.Store, _ []string) error {
			_, folder, err := store.Settings()
			if err != nil {
				return err
			}
			var phone *channel.Channel
			pairing, pairErr := e.pairing()
			switch {
			case pairErr == nil:
				phone = pairing.Channel
			case errors.Is(pairErr, state.ErrNotPaired) && folder != "":
				pairErr = nil
			case errors.Is(pairErr, state.ErrNotPaired):
				e.notef("There is no phone paired and no folder watched, so only agentcli health import adds data.")
				pairErr = nil
			}
			return errors.Join(pairErr, e.syncHealth(cmd, store, phone))
		}),
	}
}

func (e *env) syncHealth(cmd *cobra.Command, store *health.Store, phone *channel.Channel) error {
	erase := e.showProgress(store)
	reports, err := store.Sync(cmd.Context(), phone)
	erase()
	for _, report := range reports {
		e.printHealthReport(store, report)
	}
	if err == nil && len(reports) == 0 {
		e.printf("No new health data.")
	}
	return err
}

func healthImportCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "import PATH",
		Short: "Read Apple's export.zip or its XML, Health Auto Export's JSON, or a folder of them",
		Args:  cobra.ExactArgs(1),
		RunE: e.withHealth(func(cmd *cobra.Command, store *health.Store, args []string) error {
			erase := e.showProgress(store)
			report, err := store.Import(cmd.Context(), args[0])
			erase()
			if err == nil {
				e.printHealthReport(store, report)
			}
			return err
		}),
	}
}

// showProgress draws a bar while files are read, if stderr is a terminal.
func (e *env) showProgress(store *health.Store) (erase func()) {
	if file, ok := e.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	shown := -1
	store.Progress = func(done, total int64) {
		if percent := int(min(100, 100*done/max(total, 1))); total > 0 && percent != shown {
			shown = percent
			fmt.Fprintf(e.stderr, "\rReading [%-25s] %3d%% of %d MB\x1b[K",
				strings.Repeat("#", percent/4), percent, (total+999_999)/1e6)
		}
	}
	return func() { fmt.Fprint(e.stderr, "\r\x1b[K") }
}

func (e *env) printHealthReport(store *health.Store, r health.Report) {
	for _, warning := range r.Warnings {
		e.notef("Warning: %s", warning)
	}
	switch {
	case r.Withdrawal:
		e.printf("The owner withdrew health data; removed it from %s. Do not use what you remember of it.",
			dayCount(r.Changed))
	case r.Days == 1:
		e.printf("Read 1 day (%s) from %s; %d changed. See %s", r.First, r.Origin, r.Changed, store.DashboardPath())
	case r.Days > 1:
		e.printf("Read %d days (%s to %s) from %s; %d changed. See %s", r.Days, r.First, r.Last, r.Origin, r.Changed,
			store.DashboardPath())
	}
}

func healthLatestCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "latest",
		Short: "Show each metric's latest value and trend, without using the network",
		Args:  cobra.NoArgs,
		RunE: e.withHealth(func(_ *cobra.Command, store *health.Store, _ []string) error {
			days, err := store.Recent()
			if err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(store.Latest(days))
			}
			units, _, err := store.Settings()
			if err == nil {
				fmt.Fprint(e.stdout, store.Summary(days, units))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, in metric units")
	return cmd
}

func healthHistoryCommand(e *env) *cobra.Command {
	var asJSON bool
	var count int
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Show the daily figures, without using the network",
		Args:  cobra.NoArgs,
		RunE: e.withHealth(func(_ *cobra.Command, store *health.Store, _ []string) error {
			if count < 1 {
				return fmt.Errorf("--days is %d; give 1 or more", count)
			}
			days, err := store.History(count)
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.printJSON(append([]message.HealthSnapshot{}, days...))
			case len(days) == 0:
				return health.ErrNoData
			}
			units, _, err := store.Settings()
			if err == nil {
				fmt.Fprint(e.stdout, store.Age(days)+"\n"+health.Daily(days, units))
			}
			return err
		}),
	}
	cmd.Flags().IntVar(&count, "days", health.RecentDays, "how many days, ending with the newest data")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of snapshots, oldest first")
	return cmd
}

func healthWatchCommand(e *env) *cobra.Command {
	var off bool
	cmd := &cobra.Command{
		Use:   "watch [FOLDER]",
		Short: "Read a folder of exports now and at each heartbeat, or show which one is read",
		Args:  cobra.MaximumNArgs(1),
		RunE: e.withHealth(func(cmd *cobra.Command, store *health.Store, args []string) error {
			if off && len(args) > 0 {
				return errors.New("give a folder or --off, not both")
			}
			if off || len(args) > 0 {
				if err := store.Watch(cmd.Context(), strings.Join(args, "")); err != nil {
					return err
				}
			}
			_, folder, err := store.Settings()
			if err != nil {
				return err
			}
			e.printf("Watched folder: %s", cmp.Or(folder, "none"))
			if len(args) == 0 {
				return nil
			}
			return e.syncHealth(cmd, store, nil)
		}),
	}
	cmd.Flags().BoolVar(&off, "off", false, "stop watching")
	return cmd
}

func healthUnitsCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:       "units [metric|imperial]",
		Short:     "Show kilograms and kilometres, or pounds and miles; JSON is always metric",
		ValidArgs: []string{string(health.Metric), string(health.Imperial)},
		Args:      cobra.MaximumNArgs(1),
		RunE: e.withHealth(func(cmd *cobra.Command, store *health.Store, args []string) error {
			if len(args) > 0 {
				if err := store.SetUnits(cmd.Context(), health.Units(strings.ToLower(args[0]))); err != nil {
					return err
				}
			}
			units, _, err := store.Settings()
			if err == nil {
				e.printf("Units: %s", cmp.Or(units, health.Metric))
			}
			return err
		}),
	}
}

func healthForgetCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:       "forget [METRIC]...",
		Short:     "Remove all health data, or some metrics such as weight_kg, from the snapshots and the dashboard",
		ValidArgs: export.Keys(),
		RunE: e.withHealth(func(cmd *cobra.Command, store *health.Store, keys []string) error {
			_, folder, err := store.Settings()
			if err != nil {
				return err
			}
			// A pairing that cannot be used must not keep the figures here.
			var phone *channel.Channel
			if pairing, err := e.pairing(); err == nil {
				phone = pairing.Channel
			}
			days, err := store.Forget(cmd.Context(), phone, keys)
			if errors.Is(err, health.ErrUntold) {
				e.notef("Warning: %v", err)
			} else if err != nil {
				return err
			}
			e.printf("Removed %s from %s.", cmp.Or(strings.Join(keys, ", "), "all health data"), dayCount(days))
			if folder != "" {
				e.printf("The exports in %s are untouched. They bring none of it back until agentcli health watch "+
					"names a folder again.", folder)
			}
			return nil
		}),
	}
}

func dayCount(days int) string {
	if days == 1 {
		return "1 day"
	}
	return fmt.Sprintf("%d days", days)
}
