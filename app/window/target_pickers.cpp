#include "app/window/target_pickers.h"

#include "core/simplegpu/simple_gpu.h"
#include "widgets/remote/remote_dialog.h"
#include "widgets/theme/parts.h"

#include <QComboBox>
#include <QMenu>
#include <QSettings>
#include <QStandardItemModel>

namespace ls {
namespace {

constexpr auto deviceKey = "device";

/// The menu is filled from the box each time it opens, so the two cannot differ.
void mirrorAsMenu(QComboBox* box, QMenu* menu) {
    QObject::connect(menu, &QMenu::aboutToShow, box, [=] {
        menu->clear();
        for (int index = 0; index < box->count(); ++index) {
            QAction* action = menu->addAction(box->itemText(index), box, [=] { emit box->activated(index); });
            action->setCheckable(true);
            action->setChecked(index == box->currentIndex());
            action->setEnabled(box->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled));
        }
    });
}

} // namespace

TargetPickers::TargetPickers(Session& session)
    : session_(session), layerRow_(new QWidget), layer_(makeComboBox("Layer")), device_(makeComboBox("Device")),
      type_(makeComboBox("Type")) {
    device_->setPlaceholderText("Looking for devices…");
    layerRow_->setLayout(makeRow({makeLabel("Layer", "muted"), layer_, makeLabel(" ")}));
    layerRow_->hide();
    connect(layer_, &QComboBox::activated, this, [this](int index) {
        const AnalysisPtr analysis = session_.analysis();
        const size_t begin = analysis->simpleGpu->layers.at(index).begin;
        session_.chooseLayer(index);
        emit session_.revealRequested(analysis->file->source, {begin, begin}, false);
    });
    connect(&session, &Session::analysed, this, &TargetPickers::followLayers);
    setLayout(makeRow({layerRow_, makeLabel("Device", "muted"), device_, makeLabel("  Type", "muted"), type_}));
    connect(device_, &QComboBox::activated, this, &TargetPickers::choose);
    connect(type_, &QComboBox::activated, this,
            [this](int index) { session_.chooseType(session_.analysis()->types.at(index)); });
    connect(&session, &Session::devicesChanged, this, &TargetPickers::followDevices);
    connect(&session, &Session::analysed, this, &TargetPickers::followTypes);
}

void TargetPickers::addMenusTo(QMenu* menu) {
    QMenu* layers = menu->addMenu("L&ayer");
    mirrorAsMenu(layer_, layers);
    connect(menu, &QMenu::aboutToShow, this, [this, layers] { layers->setEnabled(layer_->count() > 1); });
    mirrorAsMenu(device_, menu->addMenu("&Device"));
    mirrorAsMenu(type_, menu->addMenu("T&ype"));
}

void TargetPickers::followDevices() {
    const Catalog& catalog = *session_.catalog();
    // The one that was chosen last time, if it is still there. A remote one waits to be connected to.
    const std::string remembered = QSettings().value(deviceKey).toString().toStdString();
    if (!std::exchange(hasListed_, true) && std::ranges::count(catalog.devices, remembered, &DeviceEntry::id) > 0)
        return session_.chooseDevice(remembered);
    device_->clear();
    device_->setPlaceholderText("No device");
    for (const DeviceEntry& entry : catalog.devices) {
        device_->addItem(qt(formatText("{}{} ({})", entry.remote ? entry.remote->name() + ": " : "", entry.info.name,
                                       backendName(entry.info.backend))));
        device_->setItemData(device_->count() - 1,
                             plainTip(qt(formatText("{}: {}; {}", entry.id, entry.info.driver, entry.info.compiler))),
                             Qt::ToolTipRole);
        if (session_.device() && entry.id == session_.device()->id)
            device_->setCurrentIndex(device_->count() - 1);
    }
    QStringList reasons;
    for (const auto& [backend, reason] : catalog.absences) {
        auto* item = new QStandardItem(backend == Backend::Cuda ? "No CUDA device: compile only"
                                                                : "An OpenCL driver gave no device");
        reasons << qt(formatText("{} is absent: {}", backendName(backend), reason));
        item->setToolTip(plainTip(reasons.back()));
        item->setEnabled(backend == Backend::Cuda);
        static_cast<QStandardItemModel*>(device_->model())->appendRow(item);
        if (!session_.device() && backend == Backend::Cuda)
            device_->setCurrentIndex(item->row());
    }
    device_->setToolTip(plainTip(reasons.join('\n')));
    addRemoteItems();
}

/// Each holds an address; the last an empty one. Nothing connects until it is chosen.
void TargetPickers::addRemoteItems() {
    const int current = device_->currentIndex();
    for (const Remote& remote : savedRemotes().value_or(std::vector<Remote>())) {
        if (!session_.catalog()->find(remote.address))
            device_->addItem(qt(formatText("Connect to {}…", remote.name())), qt(remote.address));
    }
    device_->addItem("Add Remote Device…", "");
    device_->setCurrentIndex(current);
}

void TargetPickers::choose(int deviceItem) {
    const std::vector<DeviceEntry>& devices = session_.catalog()->devices;
    const QVariant address = device_->itemData(deviceItem);
    if (deviceItem < std::ssize(devices))
        QSettings().setValue(deviceKey, qt(devices[deviceItem].id));
    if (!address.isValid())
        return session_.chooseDevice(deviceItem < std::ssize(devices) ? devices[deviceItem].id : "cuda");
    const auto saved = findRemote(address.toString().toStdString());
    auto* dialog = new RemoteDialog(saved ? std::optional(*saved) : std::nullopt, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { session_.addDevices(dialog->devices()); });
    connect(dialog, &QDialog::rejected, this, &TargetPickers::followDevices);
    followDevices();
    dialog->open();
}

void TargetPickers::followLayers() {
    const auto& openVino = session_.analysis()->simpleGpu;
    QStringList names;
    for (const SimpleGpuLayer::Entry& layer : openVino ? openVino->layers : std::vector<SimpleGpuLayer::Entry>())
        names << (layer.name.empty() ? "No name" : qt(layer.name).left(40)) + (layer.isBroken     ? " (broken)"
                                                                               : layer.isReplaced ? " (replaced)"
                                                                                                  : "");
    setItems(layer_, names);
    layer_->setCurrentIndex(openVino ? static_cast<int>(openVino->index) : -1);
    layerRow_->setVisible(names.size() > 1);
}

void TargetPickers::followTypes() {
    const Analysis& analysis = *session_.analysis();
    QStringList names;
    for (const ElementType type : analysis.types)
        names << qt(typeName(type));
    type_->setEnabled(!names.isEmpty());
    if (!names.isEmpty())
        setItems(type_, names);
    type_->setCurrentText(qt(typeName(analysis.type)));
}

} // namespace ls
