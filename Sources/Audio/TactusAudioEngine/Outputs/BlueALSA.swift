import Glibc
import TactusDBus
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol

/// The D-Bus names of the bluez-alsa instance that Tactus installs. It runs the A2DP codecs, and exchanges PCM by pipe.
package enum BlueALSA {
    package static let service = "org.bluealsa.tactus"
    package static let root = "/org/bluealsa"
    package static let interface = "org.bluealsa.PCM1"

    /// The A2DP stream of one connected device, in one direction.
    package struct Stream: Equatable {
        package let path: String
        /// The BlueZ object path of the device.
        package let device: String
        package let format: StreamFormat
        package let codec: String
        package let isIncoming: Bool

        /// Parses the `properties` of a PCM object. Fails for a telephony profile and for samples other than 16-bit.
        package init?(path: String, properties: DBusValue) {
            self.path = path
            device = properties["Device"].text
            format = StreamFormat(rate: properties["Sampling"].number, channels: properties["Channels"].number)
            codec = properties["Codec"].text.lowercased()
            isIncoming = properties["Mode"].text == "source"
            guard properties["Transport"].text == (isIncoming ? "A2DP-sink" : "A2DP-source"), format.isPlayable,
                format.channels <= 2, properties["Format"].number == 0x8210
            else { return nil }
        }

        package func isOfDevice(at address: String) -> Bool {
            device.hasSuffix("/dev_" + address.uppercased().replacing(":", with: "_"))
        }
    }
}

extension PipeSink {
    /// Opens the A2DP stream of the connected headphones or speaker at `address`.
    convenience init(bluetooth address: String) throws(OutputError) {
        guard let bus = try? BlockingDBusConnection(service: BlueALSA.service),
            let objects = try? bus.call(BlueALSA.root, DBusObjectManager.interfaceName, "GetManagedObjects").first?
                .members
        else { throw .bluetoothOff }
        let streams = objects.compactMap { BlueALSA.Stream(path: $0, properties: $1[BlueALSA.interface]) }
        guard let stream = streams.first(where: { !$0.isIncoming && $0.isOfDevice(at: address) }),
            let descriptors = try? bus.call(stream.path, BlueALSA.interface, "Open").compactMap(\.descriptor),
            descriptors.count == 2
        else { throw .headphonesAbsent }
        descriptors[0].makeNonBlocking()
        self.init(
            descriptors[0],
            format: AudioFormat(rate: stream.format.rate, channels: stream.format.channels, sample: .s16),
            bufferFrames: min(stream.format.rate / 6, 12000), control: descriptors[1],
            processingStep: .bluetoothEncoding)
    }
}
