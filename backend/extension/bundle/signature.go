package bundle

import (
	"bytes"
	"cmp"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/smallstep/pkcs7"
)

// A signed bundle is a zip, the header, a length, a detached PKCS#7 signature, perhaps padding, and the footer.
const (
	header = "MCPB_SIG_V1"
	footer = "MCPB_SIG_END"
	// maxBlockBytes is the most that a zip's comment can hold.
	maxBlockBytes = 1 << 16
)

var errTampered = errors.New("the signature does not match the content")

// A Signature tells who made a bundle.
type Signature struct {
	Signed bool
	// Trusted means that one of the system's roots vouches for the signer's code. Without it, Signer is only a claim.
	Trusted bool
	Signer  string
}

// verify checks a file's signature, and returns the zip alone, so that nothing is read that was not signed.
// With nil for the roots, it uses the system's.
func verify(file []byte, roots *x509.CertPool) ([]byte, Signature, error) {
	if !bytes.HasSuffix(file, []byte(footer)) {
		return file, Signature{}, nil
	}
	content, signature, err := split(file)
	if err != nil {
		return nil, Signature{}, fmt.Errorf("the signature cannot be read: %w", err)
	}
	// The packer up to 2.1.2 only appends. Other signers also declare the block as
	// the zip's comment, some before they sign and some after.
	err = matches(*signature, content)
	wasTrimmed := trimCommentLength(content)
	if wasTrimmed && err != nil {
		err = matches(*signature, content)
	}
	if _, lapsed := errors.AsType[*pkcs7.SigningTimeNotValidError](err); lapsed {
		// A signature made with a lapsed certificate is as good as none.
		return content, Signature{}, nil
	}
	if err != nil {
		return nil, Signature{}, fmt.Errorf("%w: %w", errTampered, err)
	}
	signer := signature.GetOnlySigner()
	name := cmp.Or(signer.Subject.CommonName, signer.Subject.String())
	return content, Signature{
		Signed:  true,
		Trusted: isTrusted(signer, signature.Certificates, roots),
		Signer:  name,
	}, nil
}

func split(file []byte) (content []byte, signature *pkcs7.PKCS7, err error) {
	start := bytes.LastIndex(file, []byte(header))
	if start < 0 || len(file)-start > maxBlockBytes {
		return nil, nil, errors.New("it has no start")
	}
	block := file[start+len(header):]
	length := binary.LittleEndian.Uint32(block)
	rest := block[4:]
	if length > uint32(len(rest)) {
		return nil, nil, errors.New("it is cut short")
	}
	signature, err = pkcs7.Parse(rest[:length])
	if err == nil && signature.GetOnlySigner() == nil {
		err = errors.New("it does not have exactly one signer")
	}
	return file[:start], signature, err
}

// trimCommentLength cuts the declared length of the zip's comment to what is there, and reports whether it had to.
func trimCommentLength(content []byte) bool {
	// The end record's last two bytes are the length of the comment.
	const endRecordBytes = 22
	record := bytes.LastIndex(content, []byte("PK\x05\x06"))
	comment := record + endRecordBytes
	if record < 0 || comment > len(content) ||
		int(binary.LittleEndian.Uint16(content[comment-2:])) <= len(content)-comment {
		return false
	}
	binary.LittleEndian.PutUint16(content[comment-2:], uint16(len(content)-comment))
	return true
}

func matches(signature pkcs7.PKCS7, content []byte) error {
	signature.Content = content
	err := signature.Verify()
	if !errors.Is(err, rsa.ErrVerification) || len(signature.Signers[0].AuthenticatedAttributes) == 0 {
		return err
	}
	// The digest among the attributes is right, and only their signature is in doubt. The
	// library sorts them first, as DER demands, but the packer signs them in its own order.
	signature.Signers = slices.Clone(signature.Signers)
	signature.Content, err = asn1.Marshal(signature.Signers[0].AuthenticatedAttributes)
	if err != nil {
		return err
	}
	// The attributes are signed as a set, whose tag is 0x31.
	signature.Content[0] = 0x31
	signature.Signers[0].AuthenticatedAttributes = nil
	return signature.Verify()
}

// isTrusted reports whether the roots vouch for a signer's code.
// It judges as of now, since the time in a signature is the signer's own word.
func isTrusted(signer *x509.Certificate, others []*x509.Certificate, roots *x509.CertPool) bool {
	intermediates := x509.NewCertPool()
	for _, certificate := range others {
		intermediates.AddCert(certificate)
	}
	_, err := signer.Verify(x509.VerifyOptions{
		Roots:         roots,
		Intermediates: intermediates,
		KeyUsages:     []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning},
	})
	return err == nil && slices.Contains(signer.ExtKeyUsage, x509.ExtKeyUsageCodeSigning)
}
