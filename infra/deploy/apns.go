package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"
)

// platforms are SNS's names for each value of the template's Apns parameter.
var platforms = map[string][]string{
	"production": {"APNS"}, "sandbox": {"APNS_SANDBOX"}, "both": {"APNS", "APNS_SANDBOX"},
}

type apnsOptions struct {
	keyFile, keyID, teamID, bundleID, environment string
}

// attributes returns a platform application's, or nil if no key was given.
func (o apnsOptions) attributes() (map[string]string, error) {
	if o.keyFile+o.keyID+o.teamID+o.bundleID == "" {
		return nil, nil
	}
	appleID := regexp.MustCompile(`^[A-Z0-9]{10}$`)
	if o.keyFile == "" || o.bundleID == "" || !appleID.MatchString(o.keyID) || !appleID.MatchString(o.teamID) {
		return nil, errors.New("APNs needs all of APNS_KEY (the .p8 file), " +
			"APNS_KEY_ID and APNS_TEAM_ID (10 capitals or digits each) and APNS_BUNDLE_ID")
	}
	if platforms[o.environment] == nil {
		return nil, errors.New("set APNS_ENVIRONMENT to production, sandbox or both")
	}
	text, err := os.ReadFile(o.keyFile)
	if err != nil {
		return nil, fmt.Errorf("read APNS_KEY: %w", err)
	}
	key, ok := signingKey(text)
	if !ok {
		return nil, fmt.Errorf("%s is not an APNs signing key; use the .p8 file as Apple gave it: "+
			"plain ASCII with no byte-order mark, from BEGIN PRIVATE KEY to END PRIVATE KEY", o.keyFile)
	}
	return map[string]string{
		"PlatformCredential": key, "PlatformPrincipal": o.keyID, "ApplePlatformTeamID": o.teamID,
		"ApplePlatformBundleID": o.bundleID,
	}, nil
}

// signingKey returns the key with nothing around it.
func signingKey(text []byte) (string, bool) {
	block, _ := pem.Decode(text)
	if block == nil {
		return "", false
	}
	key, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
	_, ok := key.(*ecdsa.PrivateKey)
	return string(pem.EncodeToMemory(block)), ok
}

// application is the ARN that the template expects for a platform.
func (a *account) application(platform string) *string {
	return new(arn.ARN{
		Partition: a.caller.Partition, Service: "sns", Region: a.config.Region, AccountID: a.caller.AccountID,
		Resource: "app/" + platform + "/" + a.stack,
	}.String())
}

func (a *account) hasApplication(ctx context.Context, platform string) (bool, error) {
	_, err := a.sns.GetPlatformApplicationAttributes(ctx,
		&sns.GetPlatformApplicationAttributesInput{PlatformApplicationArn: a.application(platform)})
	if _, missing := errors.AsType[*types.NotFoundException](err); missing {
		return false, nil
	}
	return err == nil, err
}

// saveApplications does what CloudFormation cannot. An application that exists
// keeps its devices and takes the new key.
func (a *account) saveApplications(ctx context.Context, attributes map[string]string) error {
	for _, platform := range platforms[a.apns.environment] {
		exists, err := a.hasApplication(ctx, platform)
		if exists {
			_, err = a.sns.SetPlatformApplicationAttributes(ctx, &sns.SetPlatformApplicationAttributesInput{
				PlatformApplicationArn: a.application(platform), Attributes: attributes,
			})
		} else if err == nil {
			_, err = a.sns.CreatePlatformApplication(ctx, &sns.CreatePlatformApplicationInput{
				Name: &a.stack, Platform: &platform, Attributes: attributes,
			})
		}
		if err != nil {
			return fmt.Errorf("SNS did not take the key for %s; check the APNS_ settings, "+
				"and which environment Apple made the key for: %w", platform, err)
		}
	}
	return nil
}

// deleteApplications tries both platforms, since an earlier deployment may have made either.
func (a *account) deleteApplications(ctx context.Context) error {
	for _, platform := range platforms["both"] {
		exists, err := a.hasApplication(ctx, platform)
		if exists {
			_, err = a.sns.DeletePlatformApplication(ctx,
				&sns.DeletePlatformApplicationInput{PlatformApplicationArn: a.application(platform)})
		}
		if err != nil {
			return fmt.Errorf("delete %s: %w", *a.application(platform), err)
		}
	}
	return nil
}
