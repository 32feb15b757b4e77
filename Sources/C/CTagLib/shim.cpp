#include "CTagLib.h"

#include <taglib/aifffile.h>
#include <taglib/apefile.h>
#include <taglib/apetag.h>
#include <taglib/asffile.h>
#include <taglib/attachedpictureframe.h>
#include <taglib/chapterframe.h>
#include <taglib/flacfile.h>
#include <taglib/id3v1tag.h>
#include <taglib/id3v2framefactory.h>
#include <taglib/id3v2tag.h>
#include <taglib/mp4file.h>
#include <taglib/mpcfile.h>
#include <taglib/mpegfile.h>
#include <taglib/oggflacfile.h>
#include <taglib/opusfile.h>
#include <taglib/relativevolumeframe.h>
#include <taglib/speexfile.h>
#include <taglib/synchronizedlyricsframe.h>
#include <taglib/tableofcontentsframe.h>
#include <taglib/tdebuglistener.h>
#include <taglib/textidentificationframe.h>
#include <taglib/tpropertymap.h>
#include <taglib/trueaudiofile.h>
#include <taglib/vorbisfile.h>
#include <taglib/wavfile.h>
#include <taglib/wavpackfile.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "VisitorStream.h"

using namespace TagLib;

namespace {

/// TagLib's text handlers are global, so they find the file being read here.
thread_local const TagLibVisitor *current;

template <class Handler> struct EightBitText final : Handler {
    String parse(const ByteVector &data) const override {
        auto isASCII = [](char byte) { return (byte & 0x80) == 0; };
        if (std::all_of(data.begin(), data.end(), isASCII)) return String(data, String::Latin1);
        auto count = std::find(data.begin(), data.end(), '\0') - data.begin();
        char *text = current->decode_text(current->context, reinterpret_cast<const uint8_t *>(data.data()), count);
        String result(text ? text : "", String::UTF8);
        free(text);
        return result;
    }
};

struct Silence final : DebugListener {
    void printMessage(const String &) override {}
};

bool installHandlers() {
    ID3v1::Tag::setStringHandler(new EightBitText<ID3v1::StringHandler>);
    ID3v2::Tag::setLatin1StringHandler(new EightBitText<ID3v2::Latin1StringHandler>);
    RIFF::Info::Tag::setStringHandler(new EightBitText<RIFF::Info::StringHandler>);
    setDebugListener(new Silence);
    return true;
}

void report(const ByteVector &picture, bool isFrontCover) {
    if (!picture.isEmpty()) current->picture(current->context, isFrontCover, picture.data(), picture.size());
}

void report(const List<FLAC::Picture *> &pictures) {
    for (auto *picture : pictures) report(picture->data(), picture->type() == FLAC::Picture::FrontCover);
}

/// ReplayGain from outside TagLib's properties. It counts for less than any in a file's three tags.
void reportGain(const String &name, const String &value) {
    if (name.upper().startsWith("REPLAYGAIN_")) current->field(current->context, 3, name.upper().toCString(), value.toCString());
}

void reportGain(const String &scope, double decibels, double peak) {
    reportGain("REPLAYGAIN_" + scope + "_GAIN", std::to_string(decibels));
    reportGain("REPLAYGAIN_" + scope + "_PEAK", std::to_string(peak));
}

void reportGain(const ID3v2::RelativeVolumeFrame &frame) {
    auto peak = frame.peakVolume();
    double fraction = 0;
    for (unsigned char byte : peak.peakVolume) fraction = fraction * 256 + byte;
    String scope = frame.identification().upper() == "ALBUM" ? "ALBUM" : "TRACK";
    reportGain(scope, frame.volumeAdjustment(), std::ldexp(fraction, 1 - peak.bitsRepresentingPeak));
}

/// Musepack 7 keeps loudness and peak in its header, in 256ths of a decibel.
void reportGain(const MPC::Properties &audio) {
    auto report = [](const char *scope, int loudness, int peak) {
        if (loudness != 0) reportGain(scope, 64.82 - loudness / 256.0, peak ? std::pow(10, peak / 5120.0) / 32768 : 0);
    };
    report("TRACK", audio.trackGain(), audio.trackPeak());
    report("ALBUM", audio.albumGain(), audio.albumPeak());
}

void reportGain(const AudioProperties &) {}

/// As LRC. A frame may time each syllable, and then marks where a line begins with a line break.
void reportLyrics(const ID3v2::SynchronizedLyricsFrame &frame) {
    if (frame.timestampFormat() != ID3v2::SynchronizedLyricsFrame::AbsoluteMilliseconds) return;
    const auto pieces = frame.synchedText();
    auto startsLine = [](const auto &piece) { return piece.text.startsWith("\n") || piece.text.startsWith("\r"); };
    bool hasSyllables = std::any_of(pieces.begin(), pieces.end(), startsLine);
    std::string text;
    for (const auto &piece : pieces) {
        bool isNewLine = text.empty() || !hasSyllables || startsLine(piece);
        if (isNewLine) text += "\n[0:" + std::to_string(piece.time / 1000) + "." + std::to_string(1000 + piece.time % 1000).substr(1) + "]";
        text += (isNewLine ? piece.text.substr(startsLine(piece)) : piece.text).to8Bit(true);
    }
    current->field(current->context, 0, "LYRICS", text.c_str());
}

/// Some writers nest the chapters in the table of contents.
void reportChapters(const ID3v2::FrameList &frames) {
    for (auto *frame : frames) {
        if (auto *chapter = dynamic_cast<ID3v2::ChapterFrame *>(frame)) {
            const auto &titles = chapter->embeddedFrameList("TIT2");
            String title = titles.isEmpty() ? String() : titles.front()->toString();
            current->chapter(current->context, chapter->startTime(), title.toCString(true));
        } else if (auto *contents = dynamic_cast<ID3v2::TableOfContentsFrame *>(frame)) {
            reportChapters(contents->embeddedFrameList());
        }
    }
}

void reportField(int tagIndex, const String &key, const String &value) {
    current->field(current->context, tagIndex, key.upper().toCString(), value.toCString(true));
}

/// Whether `name` is a free-form MP4 or ASF field that we read, and that TagLib's properties may leave out.
bool isUnmappedField(const String &name) {
    for (const char *known : {"ARTISTS", "ALBUMARTISTS", "ALBUM_ARTISTS", "ALBUM ARTISTS", "WORK", "OVERDRIVE MEDIAMARKERS"}) {
        if (name.upper() == known) return true;
    }
    return false;
}

// TagLib's properties give the content group as WORK, so it is reported and removed before they are read.

void takeContentGroup(Tag &, int) {}

void takeContentGroup(ID3v2::Tag &tag, int tagIndex) {
    for (auto *frame : tag.frameList("TIT1")) {
        auto *text = dynamic_cast<ID3v2::TextIdentificationFrame *>(frame);
        for (const auto &value : text ? text->fieldList() : StringList()) reportField(tagIndex, "CONTENTGROUP", value);
    }
    tag.removeFrames("TIT1");
}

void takeContentGroup(ASF::Tag &tag, int tagIndex) {
    for (const auto &attribute : tag.attribute("WM/ContentGroupDescription")) {
        reportField(tagIndex, "CONTENTGROUP", attribute.toString());
    }
    tag.removeItem("WM/ContentGroupDescription");
}

// What each kind of tag holds besides its properties.

void reportExtras(Tag &) {}

void reportExtras(Ogg::XiphComment &tag) { report(tag.pictureList()); }

void reportExtras(ID3v2::Tag &tag) {
    reportChapters(tag.frameList());
    for (auto *frame : tag.frameList()) {
        if (auto *picture = dynamic_cast<ID3v2::AttachedPictureFrame *>(frame)) {
            report(picture->picture(), picture->type() == ID3v2::AttachedPictureFrame::FrontCover);
        } else if (auto *lyrics = dynamic_cast<ID3v2::SynchronizedLyricsFrame *>(frame)) {
            reportLyrics(*lyrics);
        } else if (auto *volume = dynamic_cast<ID3v2::RelativeVolumeFrame *>(frame)) {
            if (volume->channels().contains(ID3v2::RelativeVolumeFrame::MasterVolume)) reportGain(*volume);
        }
    }
}

void reportExtras(APE::Tag &tag) {
    for (const auto &[key, item] : tag.itemListMap()) {
        if (!key.startsWith("COVER ART")) continue;
        ByteVector nameAndPicture = item.binaryData();
        report(nameAndPicture.mid(nameAndPicture.find('\0') + 1), key == "COVER ART (FRONT)");
    }
}

void reportExtras(MP4::Tag &tag) {
    for (const auto &[key, item] : tag.itemMap()) {
        if (!key.startsWith("----:")) continue;
        String name = key.substr(key.rfind(":") + 1);
        reportGain(name, item.toStringList().toString());
        if (!isUnmappedField(name)) continue;
        for (const auto &value : item.toStringList()) reportField(0, name, value);
    }
    for (const auto &art : tag.item("covr").toCoverArtList()) report(art.data(), true);
}

void reportExtras(ASF::Tag &tag) {
    for (const auto &[key, attributes] : tag.attributeListMap()) {
        if (!attributes.isEmpty()) reportGain(key, attributes.front().toString());
        // The content description holds one author, and any others are attributes.
        String name = key.startsWith("WM/") ? key.substr(3) : key;
        if (key != "Author" && !isUnmappedField(name)) continue;
        for (const auto &attribute : attributes) reportField(0, key == "Author" ? String("ARTIST") : name, attribute.toString());
    }
    for (const auto &attribute : tag.attribute("WM/Picture")) {
        ASF::Picture picture = attribute.toPicture();
        report(picture.picture(), picture.type() == ASF::Picture::FrontCover);
    }
}

template <class Kind> PropertyMap getProperties(Kind &tag) { return tag.properties(); }

/// A Vorbis comment's fields are its properties, so they need no copy.
const Ogg::FieldListMap &getProperties(Ogg::XiphComment &tag) { return tag.fieldListMap(); }

template <class Kind> void reportTag(Kind *tag, int number) {
    if (!tag) return;
    takeContentGroup(*tag, number);
    for (const auto &[key, values] : getProperties(*tag)) {
        for (const auto &value : values) current->field(current->context, number, key.toCString(), value.toCString(true));
    }
    reportExtras(*tag);
}

template <class Properties> auto bits(Properties *audio, int) -> decltype(audio->bitsPerSample()) {
    return audio->bitsPerSample();
}

int bits(AudioProperties *, long) { return 0; }

template <class Format, class... Tags> bool report(Format &file, TagLibAudio &audio, Tags *...tags) {
    if (!file.isValid()) return false;
    if (auto *found = file.audioProperties()) {
        audio = {found->lengthInMilliseconds(), found->sampleRate(), found->channels(), bits(found, 0)};
        reportGain(*found);
    }
    int number = 0;
    (reportTag(tags, number++), ...);
    return true;
}

template <class Format> bool reportOnlyTag(IOStream &stream, TagLibAudio &audio) {
    Format file(&stream);
    return file.isValid() && report(file, audio, file.tag());
}

template <class Format> bool reportAPETag(IOStream &stream, TagLibAudio &audio) {
    Format file(&stream);
    return report(file, audio, file.APETag(), file.ID3v1Tag());
}

#if TAGLIB_MAJOR_VERSION >= 2
#define WITH_ID3V2(stream) &stream
#else
#define WITH_ID3V2(stream) &stream, ID3v2::FrameFactory::instance()
#endif

bool visit(TagLibFormat format, IOStream &stream, TagLibAudio &audio) {
    switch (format) {
    case TagLibFormatAiff: return reportOnlyTag<RIFF::AIFF::File>(stream, audio);
    case TagLibFormatAsf: return reportOnlyTag<ASF::File>(stream, audio);
    case TagLibFormatMp4: return reportOnlyTag<MP4::File>(stream, audio);
    case TagLibFormatOggFlac: return reportOnlyTag<Ogg::FLAC::File>(stream, audio);
    case TagLibFormatOpus: return reportOnlyTag<Ogg::Opus::File>(stream, audio);
    case TagLibFormatSpeex: return reportOnlyTag<Ogg::Speex::File>(stream, audio);
    case TagLibFormatVorbis: return reportOnlyTag<Ogg::Vorbis::File>(stream, audio);
    case TagLibFormatApe: return reportAPETag<APE::File>(stream, audio);
    case TagLibFormatMusepack: return reportAPETag<MPC::File>(stream, audio);
    case TagLibFormatWavPack: return reportAPETag<WavPack::File>(stream, audio);
    case TagLibFormatXiphComment: {
        Ogg::XiphComment tag(stream.readBlock(stream.length()));
        reportTag(&tag, 0);
        return true;
    }
    case TagLibFormatFlac: {
        FLAC::File file(WITH_ID3V2(stream));
        report(file.pictureList());
        return report(file, audio, file.xiphComment(), file.ID3v2Tag(), file.ID3v1Tag());
    }
    case TagLibFormatMpeg: {
        MPEG::File file(WITH_ID3V2(stream));
        return report(file, audio, file.ID3v2Tag(), file.APETag(), file.ID3v1Tag());
    }
    case TagLibFormatTrueAudio: {
        TrueAudio::File file(&stream);
        return report(file, audio, file.ID3v2Tag(), file.ID3v1Tag());
    }
    case TagLibFormatWav: {
        RIFF::WAV::File file(&stream);
        return report(file, audio, file.ID3v2Tag(), file.InfoTag());
    }
    }
    return false;
}

}  // namespace

bool tactus_taglib_visit(TagLibFormat format, int64_t file_size, const TagLibVisitor *visitor, TagLibAudio *audio) {
    [[maybe_unused]] static const bool installed = installHandlers();
    current = visitor;
    try {
        VisitorStream stream(*visitor, file_size);
        return visit(format, stream, *audio);
    } catch (const std::exception &) {
        return false;
    }
}
