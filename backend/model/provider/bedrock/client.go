// Package bedrock speaks Amazon Bedrock's Converse protocol, through its SDK.
package bedrock

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	sdk "github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/auth/bearer"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct {
	link *wire.Link

	// mu guards service, which is made at the first request.
	mu      sync.Mutex
	service *sdk.Client
}

// New returns a client for the endpoint, whose BaseURL names the region. If the
// endpoint is trusted and has no key, it uses this computer's AWS credentials.
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	return &Client{link: wire.New(endpoint, client)}
}

var regionInAddress = regexp.MustCompile(`\.([a-z]{2}(?:-[a-z]+)+-\d+)\.`)

func (c *Client) connect(ctx context.Context) (*sdk.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.service != nil {
		return c.service, nil
	}
	endpoint := c.link.Endpoint
	options := sdk.Options{
		Region:       "us-east-1",
		BaseEndpoint: &endpoint.BaseURL,
		HTTPClient:   c.link.HTTP,
		Retryer:      aws.NopRetryer{},
	}
	if match := regionInAddress.FindStringSubmatch(endpoint.BaseURL); match != nil {
		options.Region = match[1]
	}
	if endpoint.Key == "" && endpoint.Trusted {
		var err error
		options.Credentials, err = credentials(ctx, options.Region)
		if err != nil {
			return nil, endpoint.Fail(provider.Permanent, "problem.noKey", chat.RemedyKey, err.Error())
		}
	}
	// This runs last, and so overrules a key that the SDK has found in the environment.
	c.service = sdk.New(options, func(o *sdk.Options) {
		o.AuthSchemePreference = []string{"sigv4"}
		if o.Credentials == nil {
			o.AuthSchemePreference = []string{"httpBearerAuth"}
			o.BearerAuthTokenProvider = bearer.StaticTokenProvider{
				Token: bearer.Token{Value: cmp.Or(endpoint.Key, "none")},
			}
			o.BearerAuthSigner = signer{}
		}
	})
	return c.service, nil
}

func credentials(ctx context.Context, region string) (aws.CredentialsProvider, error) {
	// A desktop has no metadata service, and looking for one takes seconds.
	found, err := config.LoadDefaultConfig(
		ctx,
		config.WithRegion(region),
		config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
	)
	if err == nil {
		_, err = found.Credentials.Retrieve(ctx)
	}
	return found.Credentials, err
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	service, err := c.connect(ctx)
	if err != nil {
		return chat.Reply{}, err
	}
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		output, err := service.ConverseStream(ctx, encode(a))
		if err != nil {
			return err
		}
		stream := output.GetStream()
		defer stream.Close()

		reply := assembler{Attempt: a, calls: map[int32]*wire.Call{}, thoughts: map[int32]*wire.Thought{}}
		for event := range stream.Events() {
			reply.add(event)
		}
		if failure, ok := errors.AsType[smithy.APIError](stream.Err()); ok {
			return c.link.Refused(statusOf(failure), nil, failure.Error())
		}
		return stream.Err()
	})
}

// statusOf returns the status that an error in mid-stream would have had before it.
func statusOf(failure smithy.APIError) int {
	switch failure.ErrorCode() {
	case "ThrottlingException":
		return http.StatusTooManyRequests
	case "ValidationException":
		return http.StatusBadRequest
	default:
		return http.StatusBadGateway
	}
}

// Models implements [provider.Client].
func (c *Client) Models(context.Context) ([]provider.Listing, error) {
	return nil, c.link.Endpoint.NoList("Bedrock's runtime lists no models")
}

// A signer sends the key as it is. The SDK's own refuses an address without TLS, as a gateway on this computer has.
type signer struct{}

func (signer) SignWithBearerToken(
	_ context.Context,
	token bearer.Token,
	message bearer.Message,
) (bearer.Message, error) {
	message.(*smithyhttp.Request).Header.Set("Authorization", "Bearer "+token.Value)
	return message, nil
}
