package api

import (
	"reflect"
	"strings"
	"testing"

	"gander/backend/platform/settings"
)

// notInTheWindow marks a setting that is changed only by editing the file, or by Gander itself.
const notInTheWindow = "not shown in the window"

// settingsElsewhere names, for each setting that Preferences does not both show and set, the call that changes it.
var settingsElsewhere = map[string]string{
	"Background":         "Schedules.SetBackground",
	"Commands":           notInTheWindow,
	"Extensions":         "Extensions.Edit",
	"HintFiles":          notInTheWindow,
	"KeychainNoticeSeen": "Preferences.DismissKeychainNotice",
	"Limits":             "Spending.SetLimits",
	"Permissions":        "Extensions.SetRule",
	"PricesURL":          notInTheWindow,
	"Providers":          "Models.Connect",
	"Relays":             "Sharing.SetRelays",
	"Safety":             "Trust.SetChecks",
	"SkillsOff":          "Skills.Switch",
	"Tracing":            "Diagnostics.SetTracing",
	"Window":             notInTheWindow,
}

func TestEachSettingIsInTheWindowOrSaidNotToBe(t *testing.T) {
	const otherwise = "or list the setting in settingsElsewhere"
	for field := range reflect.TypeFor[settings.Settings]().Fields() {
		name := field.Name
		if _, isElsewhere := settingsElsewhere[name]; isElsewhere || !field.IsExported() || name == "Faults" {
			continue
		}
		if _, isShown := reflect.TypeFor[Prefs]().FieldByName(name); !isShown {
			t.Errorf("Add the field Prefs.%s in preferences.go, %s.", name, otherwise)
		}
		if !hasCall("Preferences.Set" + name) {
			t.Errorf("Add the method Preferences.Set%s in preferences.go, %s.", name, otherwise)
		}
	}
	for name, call := range settingsElsewhere {
		_, isSetting := reflect.TypeFor[settings.Settings]().FieldByName(name)
		if !isSetting || call != notInTheWindow && !hasCall(call) {
			t.Errorf("settingsElsewhere names %s and %s, but one of them is gone.", name, call)
		}
	}
}

func TestEachSettingInPrefsIsCopiedThere(t *testing.T) {
	defaults := reflect.ValueOf(prefsOf(settings.Settings{Language: "en"}))
	for field := range reflect.TypeFor[Prefs]().Fields() {
		current := settings.Settings{Language: "en"}
		setting := reflect.ValueOf(&current).Elem().FieldByName(field.Name)
		if !setting.IsValid() {
			continue
		}
		fillWithSample(t, setting)
		shown := reflect.ValueOf(prefsOf(current)).FieldByIndex(field.Index)
		if reflect.DeepEqual(shown.Interface(), defaults.FieldByIndex(field.Index).Interface()) {
			t.Errorf("Copy %s from the settings in prefsOf.", field.Name)
		}
	}
}

func hasCall(call string) bool {
	serviceName, methodName, _ := strings.Cut(call, ".")
	service, isService := reflect.TypeFor[API]().FieldByName(serviceName)
	if !isService {
		return false
	}
	_, isMethod := service.Type.MethodByName(methodName)
	return isMethod
}

// fillWithSample gives a setting a value that is not zero.
func fillWithSample(t *testing.T, value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		// The sample is a language, since that setting takes no other text.
		value.SetString("de")
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int:
		value.SetInt(1)
	case reflect.Float64:
		value.SetFloat(1)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
	case reflect.Struct:
		fillWithSample(t, value.Field(0))
	default:
		t.Fatalf("Teach fillWithSample to fill a %s.", value.Type())
	}
}
