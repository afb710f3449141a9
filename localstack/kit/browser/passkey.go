package browser

import "github.com/chromedp/cdproto/webauthn"

// Authenticator is a virtual passkey provider, such as a phone's own.
type Authenticator struct {
	page *Page
	id   webauthn.AuthenticatorID
}

// AddAuthenticator gives the tab an authenticator that verifies its user, with
// or without PRF. It works on localhost, and not on an IP address.
func (p *Page) AddAuthenticator(prf bool) Authenticator {
	p.t.Helper()
	Call(p, webauthn.Enable, webauthn.EnableParams{})
	added := Call(p, webauthn.AddVirtualAuthenticator,
		webauthn.AddVirtualAuthenticatorParams{Options: &webauthn.VirtualAuthenticatorOptions{
			Protocol: "ctap2", Ctap2version: "ctap2_1", Transport: "internal",
			HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, HasPrf: prf,
			AutomaticPresenceSimulation: true,
		}})
	return Authenticator{p, added.AuthenticatorID}
}

// SkipVerification makes it answer with a valid signature whose "user verified" flag is off, or stop doing so.
func (a Authenticator) SkipVerification(skip bool) {
	a.page.t.Helper()
	Call(a.page, webauthn.SetResponseOverrideBits,
		webauthn.SetResponseOverrideBitsParams{AuthenticatorID: a.id, IsBadUV: &skip})
}

// FailVerification makes it refuse its user. Chromium never lets it verify again.
func (a Authenticator) FailVerification() {
	a.page.t.Helper()
	Call(a.page, webauthn.SetUserVerified, webauthn.SetUserVerifiedParams{AuthenticatorID: a.id})
}
