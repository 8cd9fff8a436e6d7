package client

import "context"

// CreateSignInLink is a request for a SignInLink.
type CreateSignInLink struct {
	Page string `json:"page,omitempty" default:"/" doc:"Where the link leads, such as /runs/r1."`
}

// SignInLink signs one browser in to the web app. It works once, within ten minutes.
type SignInLink struct {
	URL string `json:"url" doc:"Relative to the server's address."`
}

// CreateSignInLink returns a link to a page of the web app, with the server's address as this client knows it.
func (c *Client) CreateSignInLink(ctx context.Context, page string) (SignInLink, error) {
	link, err := post[SignInLink](ctx, c, "/sign-in-links", CreateSignInLink{Page: page})
	return SignInLink{URL: c.url + link.URL}, err
}
