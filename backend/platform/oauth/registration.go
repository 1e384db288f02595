package oauth

import (
	"github.com/google/uuid"

	"gander/backend/platform/sharedfile"
)

// A planHost is this computer as OpenAI knows it. It holds no secret.
type planHost struct {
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

func (c *ChatGPT) book() sharedfile.JSON[planHost] {
	return sharedfile.JSON[planHost]{Path: c.HostFile, Changed: func() {}}
}

// Email returns the address of the account that signed in last, without asking the keychain.
func (c *ChatGPT) Email() string {
	host, _ := c.book().Read() // SignIn reports an unreadable file.
	return host.Clients[c.Issuer].Email
}

// host gives this computer its id, the first time.
func (c *ChatGPT) host() (host planHost, err error) {
	err = c.book().Update(func(saved *planHost) error {
		if saved.ID == "" {
			saved.ID = uuid.New().URN()
		}
		host = *saved
		return nil
	})
	return host, err
}

func (c *ChatGPT) register(client registration) error {
	return c.book().Update(func(saved *planHost) error {
		if saved.Clients == nil {
			saved.Clients = map[string]registration{}
		}
		saved.Clients[c.Issuer] = client
		return nil
	})
}

// noteFailure keeps the registration of a failed sign-in for the next try, unless it would displace that of an account in use.
func (c *ChatGPT) noteFailure(client registration) error {
	host, err := c.book().Read()
	displaces := c.Secrets.Has(c.Name) && host.Clients[c.Issuer].ID != client.ID
	if err != nil || client.ID == "" || displaces {
		return err
	}
	return c.register(client)
}
