package recipe

func bindShell(script string, b *blanks, sample bool) (string, error) {
	return bindPowerShell(script, b, sample)
}
