import CALSA
import TactusCore
import TactusMedia

/// An ALSA card with a playback device. Listing cards opens only their control devices, so it never disturbs playback.
package struct ALSACard: Equatable, Codable, Sendable {
    /// The type of card, in the order that `auto` prefers.
    package enum Kind: String, CaseIterable, Codable, Sendable {
        case hat, usb, hdmi, jack, virtual
    }

    /// The ALSA card number, which may change between boots, unlike `id`.
    package var number: Int
    package var id: String
    package var name: String
    package var kind: Kind
    /// The card's first playback device.
    package var device = 0
    /// False for an HDMI port whose sink is absent or accepts no PCM audio.
    package var isConnected = true
    /// The HDMI sink's formats, or `nil` if the card provides no ELD (EDID-like data) for it.
    var receiver: HDMIAudioCapabilities?

    /// The PCM name to open. HDMI needs ALSA's `hdmi` definition, which adds IEC 958 framing.
    package var pcmName: String { kind == .hdmi ? "hdmi:CARD=\(id),DEV=0" : "hw:CARD=\(id),DEV=\(device)" }

    /// Whether this is the Raspberry Pi's PWM headphone jack, which advertises eight channels but outputs only two.
    var isPiJack: Bool { name.lowercased().contains(Self.piJackName) }
    private static let piJackName = "bcm2835 headphones"

    /// Returns whether the hardware can play `format`. ALSA advertises extra formats for HDMI and the Pi's jack.
    func supports(_ format: AudioFormat) -> Bool {
        if isPiJack { return format.channels <= 2 }
        return receiver?.supports(format) ?? true
    }

    package static func all() -> [ALSACard] {
        disableALSAErrorOutput()
        var cards: [ALSACard] = []
        var number: Int32 = -1
        while snd_card_next(&number) == 0, number >= 0 {
            if let card = ALSACard(reading: number) { cards.append(card) }
        }
        return cards
    }

    /// Returns the card that `auto` selects if none is remembered.
    package static func preferred(among cards: [ALSACard]) -> ALSACard? {
        func rank(_ card: ALSACard) -> (Int, Int, String) {
            (card.isConnected ? 0 : 1, Kind.allCases.firstIndex(of: card.kind) ?? 0, card.id)
        }
        return cards.min { rank($0) < rank($1) }
    }

    /// Whether any program has the playback device open.
    package var isInUse: Bool {
        Files.text("/proc/asound/card\(number)/pcm\(device)p/sub0/status").map { $0 != "closed" } ?? false
    }

    /// Opens the card briefly and returns its formats. Throws if the card is in use.
    package func formats() throws(TactusError) -> [AudioFormat] {
        do { return try PCMDevice(name: pcmName).formats().filter(supports) } catch { throw TactusError(error) }
    }

    /// Returns the names of the playback volume controls, starting with the one that the player would use.
    package func mixerControls() -> [String] { ALSAMixer.controlNames(card: id) }

    package var isMixerSilent: Bool { ALSAMixer(card: self, control: nil)?.isSilent ?? false }

    /// Classifies a card by its names and its `bus`: the parent device's subsystem, such as "usb" or "platform".
    static func kind(id: String, deviceName: String, bus: String?) -> Kind {
        let words = (id + " " + deviceName).lowercased()
        if bus == "usb" { return .usb }
        if words.firstRange(of: "hdmi") != nil { return .hdmi }
        if ["loopback", "dummy", "pcsp"].contains(where: words.hasPrefix) { return .virtual }
        return bus == "platform" && !words.contains(piJackName) ? .hat : .jack
    }
}

extension ALSACard {
    private init?(reading number: Int32) {
        var control: OpaquePointer?
        guard snd_ctl_open(&control, "hw:\(number)", SND_CTL_NONBLOCK) == 0 else { return nil }
        defer { snd_ctl_close(control) }
        let info = ALSAAllocation(snd_ctl_card_info_malloc, snd_ctl_card_info_free)
        guard snd_ctl_card_info(control, info.pointer) == 0, let playback = Self.firstPlayback(of: control) else {
            return nil
        }
        let id = String(cString: snd_ctl_card_info_get_id(info.pointer))
        let bus = try? Files.resolve("/sys/class/sound/card\(number)/device/subsystem").name.description
        self.init(
            number: Int(number), id: id, name: String(cString: snd_ctl_card_info_get_name(info.pointer)),
            kind: Self.kind(id: id, deviceName: playback.name, bus: bus), device: Int(playback.device))
        withExtendedLifetime(info) {}
        if kind == .hdmi { receiver = Self.eld(of: control, device: playback.device).map(HDMIAudioCapabilities.init) }
        isConnected = receiver?.supportsPCM ?? true
    }

    private static func firstPlayback(of control: OpaquePointer?) -> (device: UInt32, name: String)? {
        let info = ALSAAllocation(snd_pcm_info_malloc, snd_pcm_info_free)
        defer { withExtendedLifetime(info) {} }
        var device: Int32 = -1
        while snd_ctl_pcm_next_device(control, &device) == 0, device >= 0 {
            snd_pcm_info_set_device(info.pointer, UInt32(device))
            snd_pcm_info_set_stream(info.pointer, SND_PCM_STREAM_PLAYBACK)
            if snd_ctl_pcm_info(control, info.pointer) == 0 {
                return (UInt32(device), String(cString: snd_pcm_info_get_name(info.pointer)))
            }
        }
        return nil
    }

    private static func eld(of control: OpaquePointer?, device: UInt32) -> [UInt8]? {
        let value = ALSAAllocation(snd_ctl_elem_value_malloc, snd_ctl_elem_value_free)
        defer { withExtendedLifetime(value) {} }
        snd_ctl_elem_value_set_interface(value.pointer, SND_CTL_ELEM_IFACE_PCM)
        snd_ctl_elem_value_set_device(value.pointer, device)
        snd_ctl_elem_value_set_name(value.pointer, "ELD")
        guard snd_ctl_elem_read(control, value.pointer) >= 0 else { return nil }
        return (0..<128).map { snd_ctl_elem_value_get_byte(value.pointer, $0) }
    }
}
