package oauth

import (
	"github.com/google/uuid"

	"gander/backend/platform/sharedfile"
)

// A hostRecord is this computer as OpenAI knows it. It holds no secret.
type hostRecord struct {
	// ID is random, and stays the same for good.
	ID string `json:"id"`
	// Clients holds the latest registration at each issuer.
	Clients map[string]registration `json:"clients"`
}

// A registration is the client id that OpenAI has issued to Gander for one account.
// It outlasts a sign-out, since each new one is another entry in the user's ChatGPT settings.
type registration struct {
	ID string `json:"id"`
	// Subject and Email are from a verified ID token, and are empty until there has been one.
	Subject     string `json:"subject,omitzero"`
	Email       string `json:"email,omitzero"`
	PlanAllowed bool   `json:"planAllowed"`
}

func (c *ChatGPT) hostFile() sharedfile.JSON[hostRecord] {
	return sharedfile.JSON[hostRecord]{Path: c.HostFile, Changed: func() {}}
}

// Email returns the address of the account that signed in last, without asking the keychain.
func (c *ChatGPT) Email() string {
	// SignIn reports an unreadable file.
	host, _ := c.hostFile().Read()
	return host.Clients[c.Issuer].Email
}

// host returns this computer's record, and gives it an id the first time.
func (c *ChatGPT) host() (host hostRecord, err error) {
	err = c.hostFile().Update(func(saved *hostRecord) error {
		if saved.ID == "" {
			saved.ID = uuid.New().URN()
		}
		host = *saved
		return nil
	})
	return host, err
}

func (c *ChatGPT) register(client registration) error {
	return c.hostFile().Update(func(saved *hostRecord) error {
		if saved.Clients == nil {
			saved.Clients = map[string]registration{}
		}
		saved.Clients[c.Issuer] = client
		return nil
	})
}

// noteFailure keeps the registration of a failed sign-in for the next try,
// unless it would displace that of an account in use.
func (c *ChatGPT) noteFailure(client registration) error {
	host, err := c.hostFile().Read()
	displaces := c.Secrets.Has(c.Name) && host.Clients[c.Issuer].ID != client.ID
	if err != nil || client.ID == "" || displaces {
		return err
	}
	return c.register(client)
}
