// Package host makes Gander's parts and hands each what it needs. It does nothing else.
//
// The packages below it hold the features that span several groups, such as live chats, backups and imports. None of
// them imports this package: each declares what it needs, and is given that here.
package host
