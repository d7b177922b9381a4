// An abstract class, unique_ptr, dynamic_cast and typeid.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <vector>

class Shape {
public:
  virtual ~Shape() { std::cout << "~"; }
  virtual double area() const = 0;
  virtual void print(std::ostream &out) const = 0;
};

std::ostream &operator<<(std::ostream &out, const Shape &shape) {
  shape.print(out);
  return out << " of area " << shape.area();
}

class Circle : public Shape {
  double radius;

public:
  explicit Circle(double radius) : radius(radius) {}
  double area() const override { return M_PI * std::pow(radius, 2); }
  void print(std::ostream &out) const override { out << "circle " << radius; }
};

class Rectangle : public Shape {
protected:
  double width, height;

public:
  Rectangle(double width, double height) : width(width), height(height) {}
  double area() const override { return width * height; }
  double diagonal() const { return std::hypot(width, height); }
  void print(std::ostream &out) const override { out << "rectangle " << width << 'x' << height; }
};

struct Square final : Rectangle {
  explicit Square(double side) : Rectangle(side, side) {}
  void print(std::ostream &out) const override { out << "square " << width; }
};

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 1; i <= 3; i++) {
    shapes.push_back(std::make_unique<Circle>(i / 2.0));
    shapes.push_back(std::make_unique<Rectangle>(i, 3.25));
    shapes.emplace_back(new Square(4.5 - i));
  }
  std::sort(shapes.begin(), shapes.end(), [](auto &a, auto &b) { return a->area() < b->area(); });
  for (const auto &pointer : shapes) {
    const Shape &shape = *pointer;
    std::cout << shape;
    if (auto *rectangle = dynamic_cast<const Rectangle *>(&shape)) std::cout << ", diagonal " << rectangle->diagonal();
    std::cout << (typeid(shape) == typeid(Square) ? "!" : "") << std::endl;
  }
}
