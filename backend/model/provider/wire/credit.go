package wire

import "gander/backend/model/provider"

// leastUsefulReply is in tokens. A shorter reply would rarely hold a model's thinking and a call.
const leastUsefulReply = 1000

// affordableCap returns a lower cap for the reply that the user's credit covers, or 0 if a refusal names none worth
// asking for.
// OpenRouter holds the credit against the longest reply that the model could give, however short the real one will be.
func affordableCap(refusal error, current int) int {
	tokens := provider.AffordableIn(refusal)
	if tokens < leastUsefulReply || current > 0 && tokens >= current {
		return 0
	}
	// Other requests, such as the one for the chat's title, draw on the credit meanwhile.
	return tokens - tokens/10
}
