import CALSA
import TactusCore

/// A card's hardware volume control. Its methods may block, and must be called from one thread at a time.
final class ALSAMixer: @unchecked Sendable {
    /// A change made by another program or by a knob on the card.
    struct Change: Equatable, Sendable {
        var volume: Int?
        var isMuted: Bool?
        /// Whether `alsa-restore` made the change, so that it must be reverted.
        var isRestore = false
    }

    /// The control names in order of preference. On HATs, "Digital" is the DAC's volume control.
    private static let preferredNames = ["Digital", "Master", "PCM", "DAC", "Speaker", "Headphone"]

    private let card: ALSACard
    private let handle: OpaquePointer
    private let element: OpaquePointer
    private var steps = 0...0
    /// The control's range, limited to 0 dB to avoid clipping, or `nil` if the driver reports no decibels.
    private var decibels: ClosedRange<Double>?
    private var lastState = (step: 0, isOn: true)

    /// Opens the control named `control`, or the preferred one if that is `nil`. Fails if `card` has no such control.
    init?(card: ALSACard, control: String?) {
        guard let handle = Self.open(card: card.id) else { return nil }
        guard let element = Self.controls(of: handle).first(where: { control == nil || $0.name == control })?.element
        else {
            snd_mixer_close(handle)
            return nil
        }
        self.card = card
        self.handle = handle
        self.element = element
        var low = 0
        var high = 0
        if snd_mixer_selem_get_playback_volume_range(element, &low, &high) == 0, low < high { steps = low...high }
        if snd_mixer_selem_get_playback_dB_range(element, &low, &high) == 0, low < high {
            decibels = Double(low) / 100...Double(low < 0 ? min(high, 0) : high) / 100
        }
        lastState = readState()
    }

    deinit { snd_mixer_close(handle) }

    static func controlNames(card: String) -> [String] {
        guard let handle = open(card: card) else { return [] }
        defer { snd_mixer_close(handle) }
        return controls(of: handle).map(\.name)
    }

    /// Whether the control is muted or at its lowest step.
    var isSilent: Bool { !readState().isOn || readState().step == steps.lowerBound }

    /// A descriptor that becomes readable when the mixer changes or disappears.
    var descriptor: Int32? {
        var entry = pollfd()
        return snd_mixer_poll_descriptors(handle, &entry, 1) == 1 ? entry.fd : nil
    }

    /// Sets `volume` (0 to 100) and unmutes the control, since many cards start muted. Returns false on failure.
    func set(volume: Int) -> Bool {
        var step = steps.lowerBound + (steps.count - 1) * volume / 100
        if let decibels {
            let hundredths = Int(rounding: VolumeCurve.decibels(volume: volume, in: decibels) * 100)
            // Round down, so that a volume limit is never exceeded.
            snd_mixer_selem_ask_playback_dB_vol(element, hundredths, -1, &step)
        }
        guard snd_mixer_handle_events(handle) >= 0, snd_mixer_selem_set_playback_volume_all(element, step) == 0 else {
            return false
        }
        if snd_mixer_selem_has_playback_switch(element) != 0 { snd_mixer_selem_set_playback_switch_all(element, 1) }
        lastState = readState()
        return true
    }

    /// Locks the control against other programs while `alsa-restore` is pending, and unlocks it afterwards or if
    /// `hasTimedOut`. Returns whether it is locked.
    func updateRestoreLock(hasTimedOut: Bool) -> Bool {
        let mustLock = !hasTimedOut && ALSARestore.isPending(onCard: card.number)
        var controls: OpaquePointer?
        guard snd_mixer_get_hctl(handle, "hw:\(card.id)", &controls) == 0 else { return false }
        let id = ALSAAllocation(snd_ctl_elem_id_malloc, snd_ctl_elem_id_free)
        defer { withExtendedLifetime(id) {} }
        snd_ctl_elem_id_set_interface(id.pointer, SND_CTL_ELEM_IFACE_MIXER)
        snd_ctl_elem_id_set_index(id.pointer, snd_mixer_selem_get_index(element))
        for name in controlNames("Volume") + controlNames("Switch") {
            snd_ctl_elem_id_set_name(id.pointer, name)
            _ = (mustLock ? snd_ctl_elem_lock : snd_ctl_elem_unlock)(snd_hctl_ctl(controls), id.pointer)
        }
        return mustLock
    }

    /// Returns the change since the last read or write, or `nil` if the card has been removed.
    func readChange() -> Change? {
        guard snd_mixer_handle_events(handle) >= 0 else { return nil }
        let now = readState()
        defer { lastState = now }
        if now.step != lastState.step,
            now.step == ALSARestore.storedStep(card: card.id, controls: controlNames("Volume"))
        {
            return Change(isRestore: true)
        }
        return Change(
            volume: now.step == lastState.step ? nil : volume(atStep: now.step),
            isMuted: now.isOn == lastState.isOn ? nil : !now.isOn)
    }

    /// Returns the names that the driver may use for this element's `part`: "Volume" or "Switch".
    private func controlNames(_ part: String) -> [String] {
        ["Playback \(part)", part].map { "\(String(cString: snd_mixer_selem_get_name(element))) \($0)" }
    }

    private func readState() -> (step: Int, isOn: Bool) {
        var step = 0
        var isOn: Int32 = 1
        snd_mixer_selem_get_playback_volume(element, SND_MIXER_SCHN_FRONT_LEFT, &step)
        if snd_mixer_selem_has_playback_switch(element) != 0 {
            snd_mixer_selem_get_playback_switch(element, SND_MIXER_SCHN_FRONT_LEFT, &isOn)
        }
        return (step, isOn != 0)
    }

    private func volume(atStep step: Int) -> Int {
        var hundredths = 0
        guard let decibels, snd_mixer_selem_ask_playback_vol_dB(element, step, &hundredths) == 0 else {
            return (step.clamped(to: steps) - steps.lowerBound) * 100 / max(1, steps.count - 1)
        }
        return VolumeCurve.volume(decibels: Double(hundredths) / 100, in: decibels)
    }

    private static func open(card: String) -> OpaquePointer? {
        disableALSAErrorOutput()
        var handle: OpaquePointer?
        guard snd_mixer_open(&handle, 0) == 0 else { return nil }
        guard snd_mixer_attach(handle, "hw:\(card)") == 0, snd_mixer_selem_register(handle, nil, nil) == 0,
            snd_mixer_load(handle) == 0
        else {
            snd_mixer_close(handle)
            return nil
        }
        return handle
    }

    /// Returns the playback volume controls in order of preference.
    private static func controls(of handle: OpaquePointer) -> [(name: String, element: OpaquePointer)] {
        guard let first = snd_mixer_first_elem(handle) else { return [] }
        func rank(_ name: String) -> Int {
            // On a headset, "Mic" is the sidetone level.
            preferredNames.firstIndex(of: name) ?? preferredNames.count + (name.hasPrefix("Mic") ? 1 : 0)
        }
        return sequence(first: first, next: snd_mixer_elem_next)
            .filter { snd_mixer_selem_has_playback_volume($0) != 0 }
            .map { (name: String(cString: snd_mixer_selem_get_name($0)), element: $0) }
            .sorted { rank($0.name) < rank($1.name) }
    }
}
