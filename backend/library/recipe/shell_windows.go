package recipe

func bindShell(script string, b *placeholders, sample bool) (string, error) {
	return bindPowerShell(script, b, sample)
}
