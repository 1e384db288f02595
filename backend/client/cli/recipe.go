package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"gander/backend/chat"
	"gander/backend/library/recipe"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/profile"
	"gander/backend/platform/settings"
)

func recipeCommand() *cobra.Command {
	return commandGroup("recipe", "Check, list and share recipes",
		recipeValidateCommand(), recipeListCommand(), recipeLinkCommand())
}

// recipeFolders returns the working directory and Gander's own folder of recipes.
func recipeFolders() (folder, library string, err error) {
	where, err := profile.Current()
	if err == nil {
		folder, err = os.Getwd()
	}
	return folder, where.RecipesFolder(), err
}

// withRecipeArgument runs a command on the recipe that its argument names.
func withRecipeArgument(run func(*recipe.Source) error) func(*cobra.Command, []string) error {
	return asProblems(func(command *cobra.Command) error {
		folder, library, err := recipeFolders()
		if err != nil {
			return err
		}
		var source *recipe.Source
		if named := command.Flags().Arg(0); recipe.IsLink(named) {
			source, _, err = recipe.FromLink(named)
		} else {
			source, err = recipe.Find(named, folder, library)
		}
		if err != nil {
			return err
		}
		return run(source)
	})
}

func recipeValidateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate NAME_OR_FILE",
		Short: "Check a recipe, and name the line and field of each fault",
		Args:  cobra.ExactArgs(1),
		RunE: withRecipeArgument(func(source *recipe.Source) error {
			fmt.Println(printable(cmp.Or(source.Path, source.Shown.Title) + " is a valid recipe."))
			return nil
		}),
	}
}

func recipeLinkCommand() *cobra.Command {
	var pairs []string
	values := map[string]string{}
	command := &cobra.Command{
		Use:   "deeplink NAME_OR_FILE",
		Short: "Print a link that holds a recipe",
		Args:  cobra.ExactArgs(1),
		PreRunE: func(*cobra.Command, []string) error {
			for _, pair := range pairs {
				key, value, found := strings.Cut(pair, "=")
				if !found {
					return fmt.Errorf("--param takes KEY=VALUE, not %q", pair)
				}
				values[key] = value
			}
			return nil
		},
		RunE: withRecipeArgument(func(source *recipe.Source) error {
			link, err := source.Link(values)
			if err == nil {
				fmt.Println(link)
			}
			return err
		}),
	}
	command.Flags().StringArrayVarP(&pairs, "param", "p", nil, "fill in a parameter, as `KEY=VALUE`; may be repeated")
	return command
}

// A listedRecipe has no path if it is a starter, and a fault if it cannot be used.
type listedRecipe struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Path        string `json:"path"`
	Fault       string `json:"fault,omitzero"`
}

func recipeListCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the recipes that can be run by name from this folder",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return checkFormat(format) },
		RunE: asProblems(func(*cobra.Command) error {
			folder, library, err := recipeFolders()
			if err != nil {
				return err
			}
			listed := listRecipes(folder, library)
			if format == "json" {
				return json.NewEncoder(os.Stdout).Encode(listed)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			cell := func(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }
			for _, one := range listed {
				if one.Fault != "" {
					one.Title = "(not valid)"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", cell(one.Name), cell(one.Title), cell(cmp.Or(one.Path, "(starter)")))
			}
			return table.Flush()
		}),
	}
	command.Flags().StringVar(&format, "format", "text", "text or json")
	return command
}

func listRecipes(folder, library string) []listedRecipe {
	var listed []listedRecipe
	starters := recipe.Starters()
	for _, path := range recipe.Discover(folder, library) {
		one := listedRecipe{Name: recipe.Name(path), Path: path}
		if source, err := recipe.Open(path); err != nil {
			one.Fault = chat.AsProblem(err).Detail
		} else {
			one.Title = source.Shown.Title
			one.Description = source.Shown.Description
		}
		listed = append(listed, one)
		delete(starters, strings.ToLower(one.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(starters)) {
		shown := starters[name].Shown
		listed = append(listed, listedRecipe{Name: name, Title: shown.Title, Description: shown.Description})
	}
	return listed
}

// explainRecipe says what a recipe asks for, and all that it would run.
func explainRecipe(source *recipe.Source) string {
	var out strings.Builder
	section := func(heading string, lines ...string) {
		if text := strings.TrimRight(strings.Join(lines, "\n"), "\n"); text != "" {
			fmt.Fprintf(&out, "\n%s:\n  %s\n", heading, strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	r := source.Shown
	fmt.Fprintf(&out, "%s\n%s\n", r.Title, strings.TrimSpace(r.Description))
	section("File", source.Path)
	var parameters []string
	for _, p := range r.Parameters {
		line := fmt.Sprintf("%s (%s, %s): %s", p.Key, p.Type, p.Requirement, p.Description)
		if len(p.Options) > 0 {
			line += "\n  one of: " + strings.Join(p.Options, ", ")
		}
		if p.Default != nil {
			line += fmt.Sprintf("\n  default: %q", *p.Default)
		}
		parameters = append(parameters, line)
	}
	section("Parameters", parameters...)
	if source.Plain {
		explainPlainRecipe(r, section)
	} else {
		// A summary could leave out a branch.
		section("The whole recipe", source.Text)
		for _, name := range slices.Sorted(maps.Keys(source.Includes)) {
			section("Template "+name, source.Includes[name])
		}
	}
	for _, sub := range source.Subs {
		section("Sub-recipe", explainRecipe(sub))
	}
	return printable(out.String())
}

func explainPlainRecipe(r recipe.Recipe, section func(heading string, lines ...string)) {
	section("Instructions", r.Instructions)
	section("Prompt", r.Prompt)
	section("Activities", r.Activities...)
	section("Model", strings.TrimSpace(r.Settings.Provider+" "+r.Settings.Model))
	for _, e := range r.Extensions {
		section("Extension "+e.Name, describeExtension(e)...)
	}
	for _, sub := range r.SubRecipes {
		lines := append([]string{sub.Path}, assignments(sub.Values)...)
		section("May delegate to "+sub.Name, lines...)
	}
	section("The answer must fit", r.Schema)
	if r.Retry != nil {
		section(fmt.Sprintf("Checks (retries: %d)", r.Retry.MaxRetries), r.Retry.Checks...)
		section("After a failed check", r.Retry.OnFailure)
	}
}

// describeExtension returns a line for each thing that an extension would run, reach or be given.
func describeExtension(e settings.Extension) []string {
	lines := []string{e.Type, e.URI, e.Socket, e.Code, e.Instructions}
	if e.Cmd != "" {
		lines = append(lines, cmdline.Join(append([]string{e.Cmd}, e.Args...)...))
	}
	lines = slices.Concat(lines, assignments(e.Env), assignments(e.Envs), assignments(e.Headers))
	addLabelled := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	addLabelled("in", e.Cwd)
	addLabelled("installs", strings.Join(e.Dependencies, ", "))
	addLabelled("secrets", strings.TrimSpace(strings.Join(e.EnvKeys, " ")+" "+e.ClientSecretKey))
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// assignments returns a map's entries as "name=value", sorted by name.
func assignments(values map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+"="+values[name])
	}
	return lines
}
